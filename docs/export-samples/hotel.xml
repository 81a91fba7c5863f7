<?xml version="1.0" encoding="UTF-8"?>
<reviews>
  <review id="r1" annotator="model-a" rating="5" seconds="14.2" language="en" writer_rating="7" writer_scale="[1,10]" scale="[1,10]" meta="{&quot;site&quot;:&quot;north&quot;}">
    <sentences>
      <sentence id="1">
        <text>Lovely view.</text>
        <Opinions>
          <Opinion target="view" category="room" polarity="positive" polarityterms="Lovely" occurrence="1" from="7" to="11" termoffsets="0,6"/>
        </Opinions>
      </sentence>
      <sentence id="2">
        <text>The bed was hard.</text>
        <Opinions>
          <Opinion target="bed" category="room" polarity="negative" polarityterms="hard" occurrence="1" from="4" to="7" termoffsets="12,16"/>
        </Opinions>
      </sentence>
    </sentences>
  </review>
  <review id="r2" annotator="model-a" rating="9" seconds="8.0" language="en" writer_rating="10" writer_scale="[1,10]" scale="[1,10]" meta="{&quot;site&quot;:&quot;south&quot;}">
    <sentences>
      <sentence id="1">
        <text>Top 🚀 pool.</text>
        <Opinions>
          <Opinion target="pool" category="facilities" polarity="positive" polarityterms="Top" occurrence="1" from="6" to="10" termoffsets="0,3"/>
        </Opinions>
      </sentence>
      <sentence id="2">
        <text>Worth it.</text>
        <Opinions>
          <Opinion target="NULL" category="value" polarity="positive" polarityterms="Worth" occurrence="0" termoffsets="0,5"/>
        </Opinions>
      </sentence>
    </sentences>
  </review>
</reviews>
