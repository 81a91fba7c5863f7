<?xml version="1.0" encoding="UTF-8"?>
<Reviews>
  <Review rid="r1">
    <sentences>
      <sentence id="r1:0">
        <text>Lovely café.</text>
      </sentence>
      <sentence id="r1:1">
        <text>The bed was hard.</text>
        <Opinions>
          <Opinion target="bed" category="ROOMS#COMFORT" polarity="negative" from="4" to="7"/>
        </Opinions>
      </sentence>
    </sentences>
  </Review>
</Reviews>
