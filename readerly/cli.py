"""The `readerly` command, which is also `manage.py`."""

import io
import os
import sys
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

USAGE = """\
usage: readerly COMMAND [options]

  serve           Run the web server and the workers (--demo adds a sample study)
  import_data     Import reviews and readings from files
  undo_import     Take an import back, while nobody has worked on its reviews
  export_data     Export a project
  export_archive  Write a whole project as one zip
  import_archive  Make a project from such a zip
  agreement       Report a project's agreement
  report          Write the HTML report, and its tables and charts
  freeze          Freeze a named snapshot of the readings
  evaluate        Cross-validate a model
  train           Retrain a project's models
  predict         Give ratings and opinions for new reviews
  add_member      Add a person to a project
  invite          Print a link that lets a person choose a new password
  first_admin     Print the link that creates the first admin
  backup          Write the whole installation to one file
  restore         Make this installation what a backup holds
  alive           Succeed if a worker or the scheduler runs on this machine
  scheduler       Hand jobs to workers, where the processes are run by hand

Run 'readerly COMMAND --help' for its options, and 'readerly help' for Django's own commands."""


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"]):
        print(USAGE)
        return
    if arguments == ["--version"]:
        print(version("readerly"))
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Results are the same bytes in every locale.
    os.environ["DJANGO_SETTINGS_MODULE"] = "readerly.settings"
    try:
        import readerly.settings  # noqa: F401  (Django would hide the reason for a failure here)

        execute_from_command_line(["readerly", *arguments])
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
