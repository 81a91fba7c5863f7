"""Each person against gold, and against themselves on hidden repeats."""

from collections import defaultdict

from analytics.measures import kappa
from analytics.measures.statistic import resample_table, share, statistic
from analytics.measures.tables import contingency_table
from analytics.reporting.opinions import target_f1, target_overlaps
from analytics.reporting.rating_data import ONE_RATING, Ratings, TableMeasures
from analytics.reporting.study import Report, Study
from annotation.records import Answer, ReadingRecord, ReviewRecord


def calibration_rows(study: Study, ratings: Ratings) -> list[Report]:
    """A row for each person and kind of reading. Study readings are held against gold that may rest on them."""
    compared: dict[tuple[str, str], dict[int, tuple[Answer, Answer]]] = defaultdict(dict)
    for index, (record, used) in enumerate(zip(study.records, study.used, strict=True)):
        if record.gold or len(record.readings or ()) > len(used):
            for reading in record.readings or ():
                if reference := _reference(record, reading, used):
                    compared[reading.annotator, reading.kind][index] = (reading, reference)

    measures, points = TableMeasures(ratings), list(ratings.scale.points)
    rows = []
    for (name, kind), pairs in sorted(compared.items()):
        table = contingency_table(
            [own.rating for own, _ in pairs.values()], [other.rating for _, other in pairs.values()], points
        )
        rated = int(table.sum())
        tables = resample_table(table, name, kind)
        marked = [
            {str(side): a.opinions for side, a in enumerate(pair) if a.opinions is not None} for pair in pairs.values()
        ]
        rows.append(
            {
                "annotators": [name],
                "kind": kind,
                "n": len(pairs),
                "two_class_percent": share(float(measures.papers(tables[:1])["two_class.percent"][0]), rated),
                "quadratic_kappa": statistic(
                    kappa.cohen_kappa(tables, kappa.quadratic_distances(ratings.points)), rated, ONE_RATING
                ),
                "target_f1": target_f1(target_overlaps(marked), name, kind),
                "reviews": study.select(pairs, "calibration", kind, name),
            }
        )
    return rows


def _reference(record: ReviewRecord, reading: ReadingRecord, used: list[ReadingRecord]) -> Answer | None:
    if reading.kind == "study":
        return record.gold if reading in used else None
    if reading.state != "submitted" or reading.assisted or reading.kind == "surplus":
        return None
    if reading.kind != "repeat":
        return record.gold
    wanted = (reading.annotator, reading.round, "study", "submitted")
    return next((r for r in record.readings or () if (r.annotator, r.round, r.kind, r.state) == wanted), None)
