LOWEST_ROLE = {
    "anonymous": "health sign-in link script",
    "outsider": "home password sign-out translations",
    "annotator": "annotate own-readings dashboard api-next api-reading",
    "lead": "progress hours pause notes reviews send-back review gold sentences history people member import export "
    "upload upload-faults "
    "settings assignment categories merge guidelines api-agreement models-panel details figure report download "
    "snapshot-download adjudication adjudicate adjudicate-first adjudicate-after api-gold "
    "export-contents archive models model-control model-try model-versions model-tables model-download model-errors "
    "model-disputes model-suggestions model-settings model-lexicon",
    "admin": "new-project accounts account open-archive",
}
