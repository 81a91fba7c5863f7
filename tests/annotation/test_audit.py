from annotation.services import accounts, jobs


def log_of(person, path="audit/", **filters):
    """Oldest first."""
    rows = person.rows(path, **filters)
    return [(row["actor"], row["action"], row["person"], row["details"]) for row in reversed(rows)]


def change(before, after):
    return {"from": before, "to": after}


def test_changes_and_exports_are_logged_with_who_made_them(study):
    lead, ann = study.lead(), study.person("ann")
    room, service = study.project.categories.values_list("id", flat=True)
    jobs.run_queued(study.project)
    earlier = len(log_of(lead))
    for _ in range(2):  # The second time changes nothing.
        lead.post(f"people/{ann.user.id}/", action="lead")
        lead.call("PATCH", f"members/{ann.user.id}/", {"quota": 5})
        lead.call("PATCH", "", {"readers_per_review": 2, "language": "en"})
        lead.post("progress/pause/", action="pause")
        lead.post("settings/guidelines/", text="New.")
        lead.call("PATCH", f"categories/{room}/", {"name": "bed"})
        lead.call("PATCH", "models/settings/", {"retrain_after": 7})
    assert lead.call("PATCH", "", {"readers_per_review": 0}).status_code == 400
    lead.post("settings/categories/merge/", category=service, into=room)
    lead.call("DELETE", f"members/{ann.user.id}/")
    lead.get("export/contents/", format="jsonl")
    lead.get("export/", format="xml", pseudonyms="true")
    lead.call("GET", "archive/")
    lead.get("progress/hours.csv")
    lead.get("report/report.html")
    study.export("jsonl")
    assert log_of(lead)[earlier:] == [
        ("lea", "role-changed", "ann", {"role": change("annotator", "lead")}),
        ("lea", "quota-changed", "ann", {"quota": change(None, 5)}),
        ("lea", "settings-changed", None, {"readers_per_review": change(3, 2)}),
        ("lea", "settings-changed", None, {"paused": change(False, True)}),
        ("lea", "guidelines-changed", None, {"version": 2}),
        ("lea", "categories-changed", None, {"bed: name": change("room", "bed")}),
        ("lea", "models-changed", None, {"retrain_after": change(None, 7)}),
        ("lea", "categories-changed", None, {"service: merged into": change(None, "bed")}),
        ("lea", "role-changed", "ann", {"role": change("lead", None)}),
        ("lea", "exported", None, {"format": "xml", "reviews": 3, "pseudonyms": True}),
        ("lea", "exported", None, {"format": "archive"}),
        ("lea", "exported", None, {"file": "hours.csv"}),
        ("lea", "exported", None, {"file": "report.html"}),
        (None, "exported", None, {"format": "jsonl", "reviews": 3}),
    ]
    assert "annotator → lead" in lead.get("settings/audit/", person="ANN", action="role-changed").text


def test_a_lead_reads_only_their_project_and_an_admin_everything(study, make_study):
    lead, admin = study.lead(), make_study(["Elsewhere."], slug="other").person("root")
    accounts.set_admin(admin.user, True)
    token = {"Authorization": f"Token {accounts.create_token(admin.user, 'script')}"}
    body = {"is_active": False}
    ann = study.person("ann")
    lead.client.patch(f"/api/v1/accounts/{ann.user.id}/", body, "application/json", headers=token)
    assert log_of(admin, "/audit/")[-1] == ("root", "account-changed", "ann", {"is_active": change(True, False)})
    assert {row["project"] for row in admin.rows("/audit/")} == {"study", "other", None}
    assert {row["project"] for row in lead.rows("audit/")} == {"study"}
    assert lead.rows("audit/", project="other") == []
