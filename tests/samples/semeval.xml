<?xml version="1.0" encoding="UTF-8"?>
<Reviews>
  <Review rid="a">
    <sentences>
      <sentence id="a:0">
        <text>Soup was cold, café was fine.</text>
        <Opinions>
          <Opinion target="soup" category="FOOD#QUALITY" polarity="negative" from="0" to="4"/>
          <Opinion target="café" category="DRINKS#QUALITY" polarity="conflict" from="3" to="7"/>
          <Opinion target="NULL" category="RESTAURANT#GENERAL" polarity="neutral" from="5" to="8"/>
          <Opinion target="waiter" category="SERVICE#GENERAL" polarity="negative" from="0" to="6"/>
        </Opinions>
      </sentence>
      <sentence id="a:1"><text/><Opinions/></sentence>
      <sentence id="a:2" OutOfScope="TRUE"><text> We came by train. </text></sentence>
    </sentences>
  </Review>
  <Review rid="b">
    <sentences><sentence id="b:0"><text>It was a Monday.</text></sentence></sentences>
  </Review>
</Reviews>
