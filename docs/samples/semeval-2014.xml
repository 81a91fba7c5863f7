<?xml version="1.0" encoding="UTF-8"?>
<sentences>
  <sentence id="s1">
    <text>The bed was hard.</text>
    <aspectTerms>
      <aspectTerm term="bed" polarity="negative" from="4" to="7"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="s2">
    <text>We came by train.</text>
  </sentence>
</sentences>
