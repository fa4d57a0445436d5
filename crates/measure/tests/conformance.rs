//! Every contender on the roster passes the one conformance suite, and a faulty one is caught.

use filterlab_filters::{Bloom, BloomShape, Build, Demand, Error, Filter, Plan, Seed};
use filterlab_measure::conformance::{Fixture, check};
use filterlab_measure::{Contender, Job, Key, Keys, Roster, Setup, Subject, crate_profile};
use filterlab_records::{Count, Family, Operation, Scenario, Status};
use filterlab_workload::Urls;
use rayon::prelude::*;

#[test]
fn every_contender_conforms() {
    let fixture = Fixture::default();
    let roster = Roster::standard();
    let broken: Vec<_> = roster
        .contenders()
        .par_iter()
        .filter_map(|contender| check(contender, &fixture).err())
        .collect();
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn rivals_are_named_with_the_versions_that_are_built() {
    let lock = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../Cargo.lock"))
        .unwrap()
        .replace('\r', "");
    for profile in Roster::standard()
        .contenders()
        .iter()
        .map(Contender::profile)
    {
        let entry = format!(
            "name = \"{}\"\nversion = \"{}",
            profile.package, profile.version
        );
        assert!(lock.contains(&entry), "{entry}");
    }
}

const LOSES_KEYS: u8 = 0;
const PANICS: u8 = 1;
const NEVER_PLANS: u8 = 2;

struct Faulty<const FAULT: u8>(Bloom);

impl<const FAULT: u8> Subject for Faulty<FAULT> {
    type Shape = BloomShape;

    fn plan(demand: Demand, _: f64) -> Result<Plan<BloomShape>, Error> {
        if FAULT == NEVER_PLANS {
            Err(demand.unreachable())
        } else {
            Bloom::plan(demand)
        }
    }

    fn build(plan: &Plan<BloomShape>, seed: Seed, keys: Keys) -> Result<Self, String> {
        assert_ne!(FAULT, PANICS);
        Bloom::build(plan, seed, keys.hashes().get(1..).unwrap_or_default())
            .map(Self)
            .map_err(|error| error.to_string())
    }

    fn bytes(&self) -> u64 {
        self.0.bytes()
    }

    fn contains(&self, key: Key) -> bool {
        self.0.contains_hash(key.hash)
    }
}

fn faulty<const FAULT: u8>(name: &str) -> Contender {
    Contender::new::<Faulty<FAULT>>(crate_profile(name, Family::Other, name, "1"))
}

#[test]
fn a_contender_that_loses_keys_or_never_plans_does_not_conform() {
    let flaw = |contender| {
        check(&contender, &Fixture::default())
            .unwrap_err()
            .to_string()
    };
    assert!(flaw(faulty::<LOSES_KEYS>("lossy")).contains("found"));
    assert!(flaw(faulty::<NEVER_PLANS>("idle")).contains("plan"));
}

#[test]
fn overfilling_shows_who_refuses_keys_and_who_loses_them() {
    let roster = Roster::standard().overfilled();
    let losers = roster
        .contenders()
        .iter()
        .filter(|contender| contender.profile().lost_keys() > 0);
    assert_eq!(
        Vec::from_iter(losers.map(Contender::name)),
        ["crate-cuckoofilter"]
    );
    let overfill = |name| roster.find(name).unwrap().profile().overfill;
    let cuckoo = overfill("cuckoo").unwrap();
    assert!(cuckoo.refuses_at.unwrap() > 1.0 && cuckoo.refuses_repeats_at.unwrap() < 0.3);
    assert_eq!(
        (overfill("fastbloom").unwrap().refuses_at, overfill("fuse")),
        (None, None)
    );
}

#[test]
fn a_faulty_contender_fails_its_row_and_the_run_goes_on() {
    let roster = Roster::standard()
        .only(&["bloom"])
        .unwrap()
        .with(faulty::<LOSES_KEYS>("lossy"))
        .with(faulty::<PANICS>("panicky"));
    let setup = Setup {
        source: &Urls::new(0),
        seed: Seed(0),
        memory_budget: u64::MAX,
        progress: &|_, _| {},
    };
    let scenario = Scenario {
        keys: Count(1000),
        ..Scenario::default()
    };
    let (offers, _) = setup.offers(&roster, &scenario, Demand::new(1000, 0.01).unwrap());
    let job = Job::new(&scenario, &[Operation::Alone]);
    let rows = setup.measure(&job, &offers);
    assert_eq!(
        rows.iter().map(|row| row.status).collect::<Vec<_>>(),
        [Status::Ok, Status::Failed, Status::Failed]
    );
    assert_eq!(rows[1].measured.as_ref().unwrap().false_negatives, 1);
    assert_eq!(rows[2].reason.as_deref(), Some("its build panicked"));
}
