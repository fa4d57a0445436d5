//! Criterion benches over the roster, on the harness's own loops and probes. They are a second
//! opinion on its clock: `cargo bench --bench roster -- mixed/100000/`.

use criterion::{
    BatchSize, BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use filterlab_filters::{Demand, Seed};
use filterlab_measure::{Call, Job, KeySet, Mix, Offer, Probes, Roster, Setup};
use filterlab_records::{Count, Rate, Scenario};
use filterlab_workload::Urls;
use std::cell::LazyCell;
use std::time::Duration;

const SEED: Seed = Seed(0);
const WINDOW: usize = 16_384;
const WINDOWS: usize = 64;

fn bench_offer(criterion: &mut Criterion, offer: &Offer, members: &KeySet, probes: &Probes) {
    let (members, keys) = (members.keys(), offer.demand.keys());
    let id = || BenchmarkId::new(keys.to_string(), offer.contender.name());
    let mut bench =
        |operation: &str, count: usize, routine: &mut dyn FnMut(&mut criterion::Bencher)| {
            let mut group = criterion.benchmark_group(operation);
            group
                .sampling_mode(SamplingMode::Flat)
                .throughput(Throughput::Elements(count as u64));
            group.bench_function(id(), routine);
        };
    let build = || offer.build(SEED, members).unwrap();

    let (filter, mut pass) = (LazyCell::new(build), 0);
    let mut next_window = || {
        pass += 1;
        probes.window(pass % WINDOWS * WINDOW, WINDOW).keys
    };
    let window = next_window().len();
    bench("mixed", window, &mut |bencher| {
        let filter = &**filter;
        bencher.iter(|| filter.count(Call::Loop, next_window()));
    });
    bench("batch_mixed", window, &mut |bencher| {
        let filter = &**filter;
        bencher.iter(|| filter.count(Call::Batch, next_window()));
    });
    bench("build", members.len(), &mut |bencher| {
        bencher.iter_batched(|| (), |()| build(), BatchSize::PerIteration)
    });

    let capabilities = offer.profile().capabilities;
    if capabilities.insert {
        let empty = || offer.empty(SEED).unwrap();
        bench("insert", members.len(), &mut |bencher| {
            bencher.iter_batched_ref(
                empty,
                |filter| filter.insert(false, members),
                BatchSize::PerIteration,
            );
        });
    }
    if capabilities.remove {
        let half = members.part(0, 2);
        bench("remove", half.len(), &mut |bencher| {
            bencher.iter_batched_ref(build, |filter| filter.remove(half), BatchSize::PerIteration);
        });
    }
}

fn bench_roster(criterion: &mut Criterion) {
    let urls = Urls::new(SEED.0);
    for keys in [100_000, 4_000_000] {
        let setup = Setup {
            source: &urls,
            seed: SEED,
            memory_budget: u64::MAX,
            progress: &|_, _| {},
        };
        let scenario = Scenario {
            keys: Count(keys),
            hit_rate: Rate(0.5),
            ..Scenario::default()
        };
        let (members, probes) = (
            KeySet::members(&urls, SEED, 0..keys, true),
            Probes::new(
                &setup,
                &Job::new(&scenario, &[]),
                Mix::Mixed,
                WINDOWS * WINDOW,
                true,
            ),
        );
        for contender in Roster::standard().contenders() {
            let offer = contender
                .offer(Demand::new(keys, 0.01).unwrap(), Urls::MEAN_LENGTH)
                .unwrap();
            bench_offer(criterion, &offer, &members, &probes);
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(800));
    targets = bench_roster
}
criterion_main!(benches);
