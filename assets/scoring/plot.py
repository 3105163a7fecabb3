"""The reliability plot: what was said, against how often it happened."""

from io import BytesIO

from schemas.record import TrackRecord


def reliability_plot(record: TrackRecord) -> bytes:
    """Draws it as a PNG. A dot's area follows the number of probabilities in its bin."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    figure = Figure(figsize=(5, 5), dpi=110, layout="constrained")
    axes = figure.add_subplot(xlabel="Probability given", ylabel="How often it happened")
    axes.plot([0, 1], [0, 1], color="0.7", linestyle="--", linewidth=1)
    most = max(found.forecasts for found in record.reliability)
    for score in record.arms:
        bins = [found for found in record.reliability if found.arm == score.arm]
        stated, happened = [b.stated for b in bins], [b.happened for b in bins]
        axes.plot(stated, happened, linewidth=1, label=f"{score.arm} ({score.forecasts:,})")
        axes.scatter(stated, happened, s=[12 + 120 * b.forecasts / most for b in bins], alpha=0.7)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper left")
    figure.savefig(image := BytesIO(), format="png")
    return image.getvalue()
