<?xml version="1.0" encoding="UTF-8"?>
<reviews>
  <review id="b1">
    <sentences>
      <sentence id="1">
        <text>Cet ouvrage clair repose sur des sources trop anciennes.</text>
        <Opinions>
          <Opinion target="ouvrage" category="presentation" polarity="positive" polarityterms="clair" occurrence="1"/>
          <Opinion target="sources" category="methodology" polarity="negative" polarityterms="trop anciennes" occurrence="1"/>
        </Opinions>
      </sentence>
    </sentences>
  </review>
</reviews>
