//! Which plans meet the hard needs, by the models alone, and at which rate each is worth measuring.

use crate::needs::{check_figures, check_profile};
use crate::{Goal, Infeasible, Times};
use filterlab_records::{ByteSize, Changes, Plan, Profile, Rate, SMALLEST, Scenario};

/// Steps between two rates, of which one is half the other, in the search for the lowest.
const FINE_STEPS: u64 = 128;
/// No filter goes lower than 2 to the minus this.
const MOST_HALVINGS: u64 = 64;

/// Gives a contender's plan for its name, a tuning, a key count and a target, if it has one.
pub type Planner<'a> = Box<dyn Fn(&str, &str, u64, f64) -> Option<Plan> + 'a>;

/// The contenders' models.
pub struct Models<'a> {
    /// Each contender, and its tunings.
    pub contenders: Vec<(Profile, Vec<&'static str>)>,
    /// Their plans.
    pub planner: Planner<'a>,
    /// The contenders that the user asked for by name.
    pub named: Vec<String>,
    /// This machine's memory, if a build must fit in it.
    pub machine_bytes: Option<u64>,
}

/// `ceiling` after so many halvings, to three digits so that it can be typed.
fn lowered(ceiling: f64, halvings: f64) -> f64 {
    let target = format!("{:.2e}", ceiling * (-halvings).exp2()).parse();
    target.map_or(ceiling, |target: f64| target.min(ceiling))
}

/// The first number from `low` to `high` that is `too_much`, given that all after it are, or else
/// one more than `high`.
pub(crate) fn first(mut low: u64, high: u64, too_much: impl Fn(u64) -> bool) -> u64 {
    let mut end = high + 1;
    while low < end {
        let middle = low.midpoint(end);
        (low, end) = if too_much(middle) {
            (low, middle)
        } else {
            (middle + 1, end)
        };
    }
    low
}

impl Models<'_> {
    /// The contender's plan at this target, if it meets the scenario's rate and memory.
    pub fn plan(
        &self,
        name: &str,
        tuning: &str,
        scenario: &Scenario,
        target: f64,
    ) -> Result<Plan, Infeasible> {
        let plan = (self.planner)(name, tuning, scenario.keys.0, target);
        let plan = plan.ok_or(Infeasible::Unreachable(Rate(target)))?;
        let ceiling = Goal::ceiling(scenario);
        // A table that is itself larger than this machine is meant for another.
        let is_too_small = |machine: &u64| {
            !plan.profile.capabilities.insert && (plan.bytes..plan.peak_bytes).contains(machine)
        };
        if let Some(machine) = self.machine_bytes.filter(is_too_small) {
            return Err(Infeasible::CannotBuild(
                ByteSize(plan.peak_bytes),
                ByteSize(machine),
            ));
        } else if let Some(grown) = plan
            .grown_fpr
            .filter(|&fpr| scenario.changes.grows() && fpr > ceiling)
        {
            return Err(Infeasible::OutgrowsRate(Rate(grown), Rate(ceiling)));
        }
        check_figures(
            plan.expected_fpr,
            plan.bytes_each(scenario.filters.0),
            scenario,
        )
        .map(|()| plan)
    }

    fn lower(&self, highest: &Plan, scenario: &Scenario, halvings: f64) -> Option<Plan> {
        let target = lowered(highest.target_fpr, halvings);
        self.plan(&highest.profile.name, &highest.tuning, scenario, target)
            .ok()
    }

    /// The plan like `highest` with the lowest rate that is within the scenario's memory.
    pub fn most_accurate(&self, highest: &Plan, scenario: &Scenario) -> Plan {
        let at = |step: u64| self.lower(highest, scenario, step as f64 / FINE_STEPS as f64);
        let lowest = at(first(1, FINE_STEPS * MOST_HALVINGS, |step| at(step).is_none()) - 1);
        lowest
            .filter(|lowest| lowest.expected_fpr < highest.expected_fpr)
            .unwrap_or(highest.clone())
    }

    /// Plans like `highest` at ever lower rates, half a bit apart.
    pub fn ladder(&self, highest: &Plan, scenario: &Scenario) -> impl Iterator<Item = Plan> {
        (0..2 * MOST_HALVINGS).map_while(|step| self.lower(highest, scenario, step as f64 / 2.0))
    }

    /// The plan like `plan` at the rate that has the best merit, taking its times to be the same at any.
    pub fn at_best_rate(&self, plan: &Plan, times: &Times, scenario: &Scenario) -> Plan {
        let Ok(highest) = self.plan(
            &plan.profile.name,
            &plan.tuning,
            scenario,
            Goal::ceiling(scenario),
        ) else {
            return plan.clone();
        };
        let store_ns = crate::unfiltered_ns(scenario).unwrap_or(0.0);
        // Once false positives cost next to nothing beside the filter, no further bit can pay.
        let matters = |plan: &Plan| plan.expected_fpr * store_ns > times.in_filter.median / 100.0;
        let mut rungs: Vec<Plan> = Vec::new();
        for rung in self.ladder(&highest, scenario) {
            if rungs.last().is_some_and(|last| !matters(last)) {
                break;
            }
            rungs.push(rung);
        }
        // Where the ladder ran into the memory ceiling, the best rate may lie between two rungs.
        if rungs.last().is_some_and(matters) {
            rungs.push(self.most_accurate(&highest, scenario));
        }
        let merit = |plan: &Plan| {
            times
                .merit(
                    scenario,
                    plan.expected_fpr,
                    plan.bytes_each(scenario.filters.0),
                )
                .median
        };
        rungs
            .into_iter()
            .min_by(|a, b| merit(a).total_cmp(&merit(b)))
            .unwrap_or(highest)
    }

    /// Every contender's plans at the scenario's ceiling, one for each tuning that differs, or why
    /// it has none.
    pub fn at_ceiling(&self, scenario: &Scenario) -> (Vec<Plan>, Vec<(Profile, Infeasible)>) {
        let (mut plans, mut infeasible) = (Vec::new(), Vec::new());
        for (profile, tunings) in &self.contenders {
            let plan =
                |tuning: &str| self.plan(&profile.name, tuning, scenario, Goal::ceiling(scenario));
            match check_profile(profile, scenario, self.named.contains(&profile.name))
                .and_then(|()| plan(SMALLEST))
            {
                Err(reason) => infeasible.push((profile.clone(), reason)),
                Ok(smallest) => {
                    let tuned = tunings.iter().flat_map(|tuning| plan(tuning));
                    let others: Vec<Plan> = tuned
                        .filter(|tuned| tuned.bytes != smallest.bytes)
                        .collect();
                    plans.extend([smallest].into_iter().chain(others));
                }
            }
        }
        (plans, infeasible)
    }

    /// The plans that meet the hard needs, each at the rate that the goal calls for.
    pub fn plans(&self, scenario: &Scenario) -> (Vec<Plan>, Vec<(Profile, Infeasible)>) {
        let (plans, infeasible) = self.at_ceiling(scenario);
        let suited = |highest: &Plan| match Goal::of(scenario) {
            Goal::Balanced | Goal::Memory => vec![highest.clone()],
            Goal::Accuracy => vec![self.most_accurate(highest, scenario)],
            Goal::QueryTime => {
                vec![self.at_best_rate(highest, &Times::typical(scenario), scenario)]
            }
            // Half or a quarter of the ceiling can be faster: an emptier table, or earlier exits.
            Goal::Speed => {
                let mut rungs: Vec<Plan> =
                    self.ladder(highest, scenario).step_by(2).take(3).collect();
                rungs.dedup_by_key(|plan| plan.bytes);
                rungs
            }
        };
        (plans.iter().flat_map(suited).collect(), infeasible)
    }

    /// The plan that someone runs who names only the contender, or also the memory that it has.
    pub fn current(
        &self,
        name: &str,
        memory: Option<ByteSize>,
        scenario: &Scenario,
    ) -> Result<Plan, Infeasible> {
        let memory = memory.or(scenario
            .memory
            .filter(|_| Goal::of(scenario) == Goal::Accuracy));
        let fpr = scenario.fpr.filter(|_| memory.is_none());
        let sized = Scenario {
            fpr,
            memory,
            optimize: None,
            miss_cost: None,
            changes: Changes::Static,
            ..scenario.clone()
        };
        let highest = self.plan(name, SMALLEST, &sized, Goal::ceiling(&sized))?;
        Ok(if memory.is_some() {
            self.most_accurate(&highest, &sized)
        } else {
            highest
        })
    }

    /// The smallest plan that meets the needs or, if the goal is accuracy, the most accurate.
    pub(crate) fn best(&self, scenario: &Scenario) -> Option<Plan> {
        match Goal::of(scenario) {
            Goal::Accuracy => self
                .plans(scenario)
                .0
                .into_iter()
                .min_by(|a, b| a.expected_fpr.total_cmp(&b.expected_fpr)),
            _ => self
                .at_ceiling(scenario)
                .0
                .into_iter()
                .min_by_key(|plan| plan.bytes_each(scenario.filters.0)),
        }
    }
}
