<?xml version="1.0" encoding="UTF-8"?>
<Reviews annotator="model-a">
  <Review rid="r1">
    <sentences>
      <sentence id="r1:0">
        <text>Lovely view.</text>
        <Opinions>
          <Opinion target="view" category="room" polarity="positive" from="7" to="11"/>
        </Opinions>
      </sentence>
      <sentence id="r1:1">
        <text>The bed was hard.</text>
        <Opinions>
          <Opinion target="bed" category="room" polarity="negative" from="4" to="7"/>
        </Opinions>
      </sentence>
    </sentences>
  </Review>
  <Review rid="r2">
    <sentences>
      <sentence id="r2:0">
        <text>Top 🚀 pool.</text>
        <Opinions>
          <Opinion target="pool" category="facilities" polarity="positive" from="6" to="10"/>
        </Opinions>
      </sentence>
      <sentence id="r2:1">
        <text>Worth it.</text>
        <Opinions>
          <Opinion target="NULL" category="value" polarity="positive" from="0" to="0"/>
        </Opinions>
      </sentence>
    </sentences>
  </Review>
</Reviews>
