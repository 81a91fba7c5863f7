from django.dispatch import Signal

# Sent with `project`, inside the transaction that changed its readings or a setting that figures depend on.
readings_changed = Signal()
# Sent with `project`, inside the transaction that froze a snapshot of it.
snapshot_frozen = Signal()

# These four are sent inside the transaction that removes something on request, so that what was made from it goes too.
# With `snapshot`, whose content has changed.
snapshot_redacted = Signal()
# With `project`, and the review's `record`.
review_erased = Signal()
# With `project`, `old_name` and `new_name`.
person_anonymised = Signal()
# With `project`, on the training worker.
project_purged = Signal()
