"""The report as tables and charts, each defined once for the dashboard, the HTML report and the downloads."""
