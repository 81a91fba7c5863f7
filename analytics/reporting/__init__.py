"""The agreement report, from records. Plain Python: `whole.agreement_report` works in a notebook."""
