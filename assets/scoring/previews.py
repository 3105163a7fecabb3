"""What the scoring assets show in Dagster's UI."""

from base64 import b64encode

from assets.engine.previews import Markdown, Preview, table
from assets.scoring.drift import headline
from resources.storage.home import Home
from schemas.priors import Calibration
from schemas.record import Resolutions, Scores
from schemas.watching import Drift


def resolutions(found: Resolutions, home: Home) -> Preview:
    outcomes = [(o.key, o.scenario or "annulled", o.by) for o in reversed(found.outcomes)]
    waiting = [(due.key, due.resolves, " | ".join(due.scenarios)) for due in found.due]
    return {
        "resolved": len(outcomes),
        "due": len(waiting),
        "latest": table(["Key", "Outcome", "By"], outcomes),
        "waiting": table(["Key", "Due", "Outcomes"], waiting),
    }


def scores(found: Scores, home: Home) -> Preview:
    shown: Preview = {}
    for name, record in found.ledgers.items():
        rows = [(arm.arm, arm.forecasts, arm.brier, arm.log) for arm in record.arms]
        shown[name] = table(["Whose", "Forecasts", "Brier", "Log"], rows)
        shown[f"{name}_warnings"] = " ".join(record.warnings)
        if record.arms:
            image = b64encode(home.reliability_plot(name).read_bytes()).decode()
            shown[f"{name}_reliability"] = Markdown(f"![plot](data:image/png;base64,{image})")
    return shown


def calibration(found: Calibration, home: Home) -> Preview:
    rows = [(r.model, r.exponent, r.questions, r.gain, r.is_adopted) for r in found.recalibrations]
    return {"preview": table(["Model", "Exponent", "Questions", "Gain", "Adopted"], rows)}


def drift(found: Drift, home: Home) -> Preview:
    alerts = [
        (headline(alert), alert.after, ", ".join(alert.actors_came), ", ".join(alert.actors_went))
        for alert in reversed(found.alerts)
    ]
    came = [(a.after, c.origin, c.text) for a in reversed(found.alerts) for c in a.claims_came[:3]]
    return {
        "compared": found.compared,
        "alerts": table(["Alert", "In", "Actors who came", "Who went"], alerts),
        "new_evidence": table(["In", "From", "Claim"], came),
    }
