"""What every scheme must say."""

from typing import NamedTuple

from coursekit.engine.aliases import Floats
from coursekit.engine.batches import Sampler, independently
from coursekit.engine.samples import Group, Sample, in_drawing_order
from coursekit.engine.units import Units
from coursekit.statistics import Statistic
from coursekit.statistics.matching import on_joined_table


class Prepared(NamedTuple):
    """A sample, statistic and scheme that suit one another."""

    sample: Sample
    statistic: Statistic
    scheme: "Scheme"


class Scheme:
    """A way of drawing resamples or shuffles."""

    draws, unit = "resamples", "observation"
    fewest_units = 2  # below this, it cannot support an interval or a bootstrap test
    fewest_in_a_group = 2
    remedy = "Collect more data."  # for too few units

    is_simple = False  # whether it draws single rows, with no design
    independent_rows = True
    picks_rows = False  # as against making new numbers
    draws_units = False  # whether it picks whole units independently, so that it can shuffle them
    keeps_means = False  # whether every row has the same chance, so that means are unbiased
    has_jackknife = False  # whether leaving out its units in turn imitates it
    is_population = False  # whether a model stands in for the population
    keeps_predictors = False

    def plain(self, group: Group) -> Sampler:
        """The scheme's definition: a sampler that writes out each resample."""
        raise NotImplementedError

    def describe(self, sample: Sample) -> str:
        """How the resamples were drawn, to follow the words "10,000 resamples"."""
        raise NotImplementedError

    def shortcut(self, group: Group, statistic: Statistic) -> Sampler | None:
        """A faster sampler with the same distribution, if this statistic has one."""
        return None

    def sampler(self, sample: Sample, statistic: Statistic | None = None) -> Sampler:
        """Resample each group on its own. Without a statistic, no shortcut is taken."""
        each = [(statistic and self.shortcut(g, statistic)) or self.plain(g) for g in sample]
        return each[0] if len(each) == 1 else independently(each, in_drawing_order(sample))

    def count(self, sample: Sample) -> float:
        """How many different draws there are, if the scheme can list them."""
        return float("inf")

    def every(self, sample: Sample, statistic: Statistic) -> Floats:
        """The statistic of every possible draw."""
        raise NotImplementedError

    def prepare(self, sample: Sample, statistic: Statistic) -> Prepared:
        """Check that the scheme suits the sample, and return what is to be resampled."""
        if statistic.of_lagged_pairs:
            raise ValueError(
                f"The {statistic.label} depends on the order of the values, which this way of "
                "resampling destroys. Use scheme=ck.MovingBlocks()."
            )
        self.check_rows(sample)
        if self.joins(sample):
            sample, statistic = on_joined_table(sample, statistic)
        return Prepared(sample, statistic, self)

    def check_rows(self, sample: Sample) -> None:
        """Refuse data that the scheme's labels do not line up with."""

    def joins(self, sample: Sample) -> bool:
        """Whether groups that came from one table must be drawn together, as that table."""
        return len(sample) > 1 and sample[0].origin.rows is not None and not self.separates(sample)

    def separates(self, sample: Sample) -> bool:
        """Whether the design fixes the groups, so that each can be resampled on its own."""
        return True

    def units(self, group: Group) -> Units:
        """The group's independent pieces."""
        return Units(group.n)

    def jackknife_units(self, sample: Sample) -> list[Units]:
        """The pieces to leave out of each group, for a standard error."""
        return [self.units(group) for group in sample]

    def too_few_units(self, sample: Sample) -> str:
        """Why these data cannot show how much the statistic varies, or "" if they can."""
        counts = [self.units(group).count for group in sample]
        if sum(counts) < self.fewest_units:
            count, needs = sum(counts), f"{self.fewest_units}"
        elif min(counts) < self.fewest_in_a_group:
            count, needs = min(counts), f"{self.fewest_in_a_group} in each group"
        else:
            return ""
        units = f"{count} {self.unit}s are" if count > 1 else f"1 {self.unit} is"
        return f"{units} too few to resample (it takes {needs}). {self.remedy}"

    def intervals(self, sample: Sample, statistic: Statistic) -> tuple[str, ...]:
        """The interval methods that measured best under this scheme, best first."""
        return ()

    def world_value(self, sample: Sample, statistic: Statistic, seed: int) -> float | None:
        """The parameter's value in the bootstrap world, where that is not the estimate."""
        return None

    def limits(self, group: Group) -> tuple[float, float] | None:
        """The least and greatest values that a model of this group allows."""
        return None
