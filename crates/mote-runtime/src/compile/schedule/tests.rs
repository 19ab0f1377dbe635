use mote_effect::Repeat;
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

/// The time of each birth in the first `steps` steps, in seconds. The instance sleeps through `asleep`.
fn birth_times_sleeping(emitter: &Emitter, steps: u64, asleep: Range<u64>) -> Vec<f64> {
    let (schedule, mut state) = (Schedule::new(emitter), EmissionState::default());
    schedule.reset_amounts(&mut state);
    let (mut times, refills) =
        (Vec::new(), [Refill { steps: asleep.clone(), densities: [0.0, 1.0] }]);
    for step in (0..=steps).filter(|step| !asleep.contains(step)) {
        let mut requests = Vec::new();
        let input = StepInput {
            step,
            transforms: [Transform::IDENTITY; 2],
            triggers: &[],
            stopped: false,
            density: 1.0,
            refills: if step == asleep.end { &refills } else { &[] },
        };
        let mut sink =
            BirthSink { requests: &mut requests, triggers: &mut Vec::new(), total: 0, excess: 0 };
        schedule.births(&mut state, &input, &mut sink);
        assert!(sink.total == 0 || !schedule.is_over(step) || step == asleep.end);
        for BirthRequest { count, first_age, age_spacing, .. } in requests {
            let age = |nth| f64::from(first_age) - f64::from(nth) * f64::from(age_spacing);
            times.extend((0..count).map(|nth| (step as f64 - age(nth)) / 60.0));
        }
    }
    times
}

fn birth_times(emitter: &Emitter, steps: u64) -> Vec<f64> {
    birth_times_sleeping(emitter, steps, 0..0)
}

fn assert_close(got: &[f64], wanted: &[f64]) {
    assert_eq!(got.len(), wanted.len());
    assert!(got.iter().zip(wanted).all(|(got, wanted)| (got - wanted).abs() < 1e-6), "{got:?}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn birth_k_of_a_stream_is_at_start_plus_k_over_rate(
        tenths in 0..4000u64, start_ms in 0..900u64, duration_ms in 0..2000u64,
    ) {
        let (rate, start) = (tenths as f64 / 10.0, start_ms as f64 / 1e3);
        let emitter = Emitter {
            start,
            duration: Some(duration_ms as f64 / 1e3),
            emission: vec![Emission::continuous(rate)],
            ..Emitter::default()
        };
        let wanted = (1..=tenths * duration_ms / 10_000).map(|k| start + k as f64 / rate);
        assert_close(&birth_times(&emitter, 200), &wanted.collect::<Vec<_>>());
    }

    #[test]
    fn births_that_were_slept_through_come_with_their_true_ages(
        tenths in 1..900u64, start_ms in 0..900u32, waves in 1..5u32, first in 0..90u64, length in 1..90u64,
    ) {
        let burst = Emission::Burst { count: 7, waves, period: Some(0.7), repeat: Repeat::Forever };
        for emission in [Emission::continuous(tenths as f64 / 10.0), burst] {
            let (start, lifetime) = (f64::from(start_ms) / 1e3, mote_effect::Ranged::exactly(9.0));
            let emitter = Emitter { start, lifetime, emission: vec![emission], ..Emitter::default() };
            assert_close(&birth_times_sleeping(&emitter, 200, first..first + length), &birth_times(&emitter, 200));
        }
    }

    #[test]
    fn a_ribbons_births_come_in_time_order(first in 1..900u32, second in 1..900u32) {
        let emission = [first, second].map(|rate| Emission::continuous(rate.into())).into();
        let mut emitter = Emitter { emission, ..Emitter::default() };
        let mut wanted = birth_times(&emitter, 20);
        wanted.sort_by(f64::total_cmp);
        emitter.look.form = <Form as mote_effect::Described>::from_value(
            &Form::choice_kind().variants.iter().find(|it| it.name == "Ribbon").unwrap().default_value(),
        ).unwrap();
        assert_close(&birth_times(&emitter, 20), &wanted);
    }

    #[test]
    fn waves_lose_no_remainder_and_fire_on_time(
        count in 0..50u32, waves in 1..9u32, cycles in 0..4u32,
        period_ms in 20..700u32, start_ms in 0..900u32,
    ) {
        let (period, start) = (f64::from(period_ms) / 1e3, f64::from(start_ms) / 1e3);
        let burst = Emission::Burst { count, waves, period: Some(period), repeat: Repeat::Times { cycles } };
        let emitter = Emitter { start, emission: vec![burst], ..Emitter::default() };
        let wave_of = |birth: u32| birth / count * waves + birth % count * waves / count;
        let time = |birth| start + f64::from(wave_of(birth)) * period / f64::from(waves);
        assert_close(&birth_times(&emitter, 200), &(0..count * cycles).map(time).collect::<Vec<_>>());
    }
}
