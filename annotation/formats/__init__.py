"""File readers and writers. Plain Python on the records of annotation.records."""
