from django.dispatch import Signal

# Sent with `project`, inside the transaction that changed its readings or a setting that figures depend on.
readings_changed = Signal()
# Sent with `project`, inside the transaction that froze a snapshot of it.
snapshot_frozen = Signal()
