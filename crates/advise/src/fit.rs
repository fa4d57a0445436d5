//! Which offers meet the hard needs, by the models alone.

use crate::Rejected;
use crate::goal::{Candidate, Goal, total_bytes};
use filterlab_filters::{Demand, Tuning, least};
use filterlab_measure::replay::cannot_follow;
use filterlab_measure::{Contender, Offer, Roster};
use filterlab_records::{ByteSize, Rate, Timing};
use filterlab_workload::scenario::Scenario;

/// Steps between two rates, of which one is half the other, in the search for the lowest.
const FINE_STEPS: u64 = 128;
/// No filter goes lower than 2 to the minus this.
const MOST_HALVINGS: u64 = 64;

/// The contenders, and what they need to know about the keys.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// The contenders.
    pub roster: &'a Roster,
    /// The keys' mean length in bytes.
    pub mean_length: f64,
    /// This machine's memory, if a build must fit in it.
    pub machine_bytes: Option<u64>,
}

/// `ceiling` after so many halvings, to three digits so that it can be typed.
fn lowered(ceiling: f64, halvings: f64) -> f64 {
    format!("{:.2e}", ceiling * (-halvings).exp2())
        .parse()
        .map_or(ceiling, |target: f64| target.min(ceiling))
}

impl Field<'_> {
    /// The contender's offer at this target, if it is within the scenario's memory. The error says
    /// why not.
    pub fn offer(
        &self,
        contender: &Contender,
        scenario: &Scenario,
        tuning: Tuning,
        target: f64,
    ) -> Result<Offer, String> {
        let demand = Demand::new(scenario.keys.0, target).map_err(|error| error.to_string())?;
        let offer = contender.offer(demand.tuned(tuning), self.mean_length);
        let offer = offer
            .map_err(|_| format!("no size of it reaches {} with this many keys", Rate(target)))?;
        let (bytes, rate) = (ByteSize(total_bytes(&offer, scenario)), Rate(target));
        // A table that is itself larger than this machine is meant for another.
        let too_small = |&machine: &u64| {
            !contender.profile().capabilities.insert
                && (offer.bytes..offer.peak_bytes).contains(&machine)
        };
        if let Some(machine) = self.machine_bytes.filter(too_small) {
            return Err(format!(
                "building it would take {}, and this machine has {}",
                ByteSize(offer.peak_bytes),
                ByteSize(machine)
            ));
        }
        match scenario.memory {
            Some(memory) if bytes > memory && offer.expected_fpr == 0.0 => {
                Err(format!("it needs {bytes}, over the {memory} allowed"))
            }
            Some(memory) if bytes > memory => Err(format!(
                "it needs {bytes} for {rate}, over the {memory} allowed"
            )),
            _ => Ok(offer),
        }
    }

    /// Of the offers with the contender and tuning of `highest`, the one with the lowest rate that
    /// is within the scenario's memory.
    pub fn most_accurate(&self, highest: Offer, scenario: &Scenario) -> Offer {
        let at = |step: u64| {
            let target = lowered(highest.demand.target(), step as f64 / FINE_STEPS as f64);
            self.offer(
                &highest.contender,
                scenario,
                highest.demand.tuning(),
                target,
            )
        };
        let too_low = least(1..=FINE_STEPS * MOST_HALVINGS, |step| at(step).is_err());
        let lowest = too_low.and_then(|step| at(step - 1).ok());
        lowest
            .filter(|lowest| lowest.expected_fpr < highest.expected_fpr)
            .unwrap_or(highest)
    }

    /// Offers with the contender and tuning of `highest`, at ever lower rates, half a bit apart.
    pub fn ladder(&self, highest: &Offer, scenario: &Scenario) -> impl Iterator<Item = Offer> {
        (0..2 * MOST_HALVINGS).map_while(|step| {
            let target = lowered(highest.demand.target(), step as f64 / 2.0);
            self.offer(
                &highest.contender,
                scenario,
                highest.demand.tuning(),
                target,
            )
            .ok()
        })
    }

    /// The candidate at the rate that scores best, taking its speed to be the same at any.
    pub(crate) fn at_best_rate(&self, candidate: Candidate, scenario: &Scenario) -> Candidate {
        let Candidate { offer, speed } = &candidate;
        let Ok(highest) = self.offer(
            &offer.contender,
            scenario,
            offer.demand.tuning(),
            Goal::ceiling(scenario),
        ) else {
            return candidate;
        };
        let store_ns = scenario.miss_cost.map_or(0.0, |cost| cost.0);
        let (mut matters, mut rungs) = (true, Vec::new());
        for offer in self.ladder(&highest, scenario) {
            // Once false positives cost next to nothing beside the lookup, no further bit can pay.
            matters = offer.expected_fpr * store_ns > speed.lookup.median / 100.0;
            rungs.push(offer);
            if !matters {
                break;
            }
        }
        // The ladder ran into the memory ceiling, so the best rate may lie between two rungs.
        rungs.extend(matters.then(|| self.most_accurate(highest, scenario)));
        let candidates = rungs.into_iter().map(|offer| Candidate {
            offer,
            speed: *speed,
        });
        candidates
            .min_by(|a, b| a.merit(scenario).total_cmp(&b.merit(scenario)))
            .unwrap_or(candidate.clone())
    }

    /// Every contender's offers at the scenario's ceiling, one for each tuning that differs, or why
    /// it has none.
    pub fn at_ceiling(&self, scenario: &Scenario) -> (Vec<Offer>, Vec<Rejected>) {
        let (mut offers, mut rejected) = (Vec::new(), Vec::new());
        for contender in self.roster.contenders() {
            let offer =
                |tuning| match cannot_follow(contender.profile().capabilities, scenario.changes) {
                    Some(reason) => Err(reason.to_owned()),
                    None => self.offer(contender, scenario, tuning, Goal::ceiling(scenario)),
                };
            match offer(Tuning::Smallest) {
                Err(reason) => rejected.push(Rejected {
                    filter: contender.name().into(),
                    reason,
                }),
                Ok(smallest) => {
                    let tuned = contender
                        .tunings()
                        .iter()
                        .filter_map(|&tuning| offer(tuning).ok());
                    let others: Vec<Offer> = tuned
                        .filter(|tuned| tuned.bytes != smallest.bytes)
                        .collect();
                    offers.push(smallest);
                    offers.extend(others);
                }
            }
        }
        (offers, rejected)
    }

    /// The offers that meet the hard needs, each at the rate that the goal calls for, best first
    /// as far as the models can tell.
    pub(crate) fn shortlist(&self, scenario: &Scenario) -> (Vec<Candidate>, Vec<Rejected>) {
        let (mut offers, rejected) = self.at_ceiling(scenario);
        if Goal::of(scenario) == Goal::Speed {
            // A rate a half or a quarter of the ceiling can be faster: an emptier table, or earlier exits.
            let rungs = |highest: &Offer| {
                let mut rungs: Vec<Offer> =
                    self.ladder(highest, scenario).step_by(2).take(3).collect();
                rungs.dedup_by_key(|offer| offer.bytes);
                rungs
            };
            offers = offers.iter().flat_map(rungs).collect();
        }
        let suited = |offer: Offer| match Goal::of(scenario) {
            Goal::Memory | Goal::Speed => Candidate::untimed(offer),
            Goal::Accuracy => Candidate::untimed(self.most_accurate(offer, scenario)),
            Goal::QueryTime => self.at_best_rate(Candidate::untimed(offer), scenario),
        };
        let mut candidates: Vec<Candidate> = offers.into_iter().map(suited).collect();
        rank(&mut candidates, scenario);
        (candidates, rejected)
    }
}

/// Best first. Where the goal cannot tell two apart, the faster one is first. A time that was
/// scaled up from a smaller run than the others' counts at the slow end of its spread.
pub(crate) fn rank(candidates: &mut [Candidate], scenario: &Scenario) {
    let measured_keys =
        |candidate: &Candidate| candidate.speed.extrapolated_from.unwrap_or(u64::MAX);
    let most_keys = candidates.iter().map(measured_keys).max();
    let merits = |candidate: &Candidate| {
        let end = |timing: Timing| {
            if Some(measured_keys(candidate)) == most_keys {
                timing.median
            } else {
                timing.high
            }
        };
        (
            candidate.merit_at(scenario, end),
            end(candidate.speed.lookup),
        )
    };
    candidates.sort_by(|a, b| {
        let (a, b) = (merits(a), merits(b));
        a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1))
    });
}
