<?xml version="1.0" encoding="UTF-8"?>
<Reviews>
  <Review rid="r1">
    <sentences>
      <sentence id="r1:0">
        <text>Lovely café.</text>
      </sentence>
      <sentence id="r1:1">
        <text>The bed was hard.</text>
      </sentence>
    </sentences>
    <Opinions>
      <Opinion category="HOTEL#GENERAL" polarity="conflict"/>
    </Opinions>
  </Review>
</Reviews>
