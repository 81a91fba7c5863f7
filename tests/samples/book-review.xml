<review> <sentences>
<sentence id="1"> <text> Cet essai , tiré d’ une thèse , aborde un thème neuf et_encore peu étudié : les ports fluviaux . </text>
<Opinions> <Opinion target=" essai" category="presentation" polarity="positive" polarityterms="neuf ; peu etudie" occurrence="1" /> </Opinions> </sentence>
<sentence id="2"> <text> Les cartes répondent aux cartes du premier tome . </text>
<Opinions> <Opinion target="cartes" category="organization" polarity="neutre" polarityterms="NULL" occurrence="2" /> </Opinions> </sentence>
<sentence id="3"> <text> L’ enquête paraît un_peu légère , mais l’ auteur cite des sources réputées . </text>
<Opinions> <Opinion target="enquete" category="methodology" polarity="negative" polarityterms="un peu legere" occurrence="1" />
<Opinion target="NULL" category="judgment" polarity="NULL" polarityterms="reputees" occurrence="1" /> </Opinions> </sentence>
</sentences> </review>
