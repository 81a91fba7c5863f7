LOWEST_ROLE = {
    "outsider": "tokens api-reference api-schema api-me api-tokens api-token api-projects",
    "annotator": "api-project api-categories api-guidelines api-own-readings",
    "lead": "api-project:PATCH api-categories:POST api-guidelines:POST "
    "api-category api-snapshots api-progress api-members api-member api-member-invitation api-reviews "
    "api-send-back api-review api-sentences api-readings api-history api-reply api-restore api-export "
    "api-export-contents api-jobs api-job api-gold-list api-gold-queue api-consensus api-archive "
    "api-imports api-import api-import-faults api-import-preview api-import-start api-import-stop api-import-undo "
    "api-models api-training api-training-settings api-versions api-use-version api-lexicon api-model-tables "
    "api-rating-agreement api-errors api-disputes api-predict",
    "admin": "api-projects:POST api-accounts api-account api-account-invitation api-open-archive",
}
