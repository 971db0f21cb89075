//! Times tfhe-ntt's transforms of one limb in place, checks them, and prints the median seconds as JSON.
//!
//! Usage: time-tfhe-ntt ntt DIMENSION PRIME_BITS forward|inverse...

use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use tfhe_ntt::prime::largest_prime_in_arithmetic_progression64;
use tfhe_ntt::prime64::Plan;

const SAMPLE_TIME: Duration = Duration::from_millis(100);
/// A clock reading covers transforms of this many words in all.
const WORDS_PER_READING: usize = 1 << 16;
const CACHE_LINE_BYTES: usize = 64;

/// Both transforms give reduced residues, so each call's output is a valid input for the next.
fn median_seconds(values: &mut [u64], transform: impl Fn(&mut [u64])) -> f64 {
    let calls = WORDS_PER_READING.div_ceil(values.len());
    let mut times = Vec::new();
    let end = Instant::now() + SAMPLE_TIME;
    while Instant::now() < end {
        let start = Instant::now();
        for _ in 0..calls {
            transform(black_box(values));
        }
        times.push(start.elapsed());
    }
    times.sort();
    times[(times.len() - 1) / 2].as_secs_f64() / calls as f64
}

/// Whether the transforms multiply `values` by X as a negacyclic shift does.
fn multiplies_rightly(plan: &Plan, values: &[u64]) -> bool {
    let mut expected = values.to_vec();
    expected.rotate_right(1);
    expected[0] = (plan.modulus() - expected[0]) % plan.modulus();

    let mut product = values.to_vec();
    let mut monomial = vec![0; values.len()];
    monomial[1] = 1;
    plan.fwd(&mut product);
    plan.fwd(&mut monomial);
    plan.mul_assign_normalize(&mut product, &monomial);
    plan.inv(&mut product);
    product == expected
}

fn make_plan(dimension: usize, bits: u32) -> Option<Plan> {
    if !dimension.is_power_of_two() || !(20..=62).contains(&bits) {
        return None;
    }
    let step = 2 * dimension as u64;
    let prime = largest_prime_in_arithmetic_progression64(step, 1, 1 << (bits - 1), 1 << bits)?;
    Plan::try_new(dimension, prime)
}

fn has_ifma() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx512ifma");
    #[cfg(not(target_arch = "x86_64"))]
    return false;
}

fn run(arguments: &[String]) -> Result<String, String> {
    let (dimension, bits, names) = match arguments {
        [suite, dimension, bits, names @ ..] if suite == "ntt" => (dimension, bits, names),
        _ => return Err("expected ntt DIMENSION PRIME_BITS OPERATION...".into()),
    };
    let plan = (dimension.parse().ok().zip(bits.parse().ok()))
        .and_then(|(dimension, bits)| make_plan(dimension, bits))
        .ok_or(format!("no NTT has length {dimension} and {bits} bits"))?;
    if has_ifma() && plan.modulus() < 1 << 50 && !plan.use_ifma() {
        return Err("this CPU has IFMA, and the build does not use it".into());
    }

    // Vectors that straddle cache lines would slow the transforms.
    let mut storage = vec![0u64; plan.ntt_size() + CACHE_LINE_BYTES];
    let offset = storage.as_ptr().align_offset(CACHE_LINE_BYTES);
    let values = &mut storage[offset..][..plan.ntt_size()];
    for (value, position) in values.iter_mut().zip(1u64..) {
        *value = position.wrapping_pow(9) % plan.modulus();
    }

    let mut entries = Vec::new();
    for name in names {
        let seconds = match name.as_str() {
            "forward" => median_seconds(values, |values| plan.fwd(values)),
            "inverse" => median_seconds(values, |values| plan.inv(values)),
            _ => return Err(format!("expected forward or inverse, found {name:?}")),
        };
        if !multiplies_rightly(&plan, values) {
            return Err(format!("{name} gave a wrong result"));
        }
        entries.push(format!("{name:?}: {seconds:e}"));
    }
    Ok(format!("{{{}}}", entries.join(", ")))
}

fn main() -> ExitCode {
    match run(&std::env::args().skip(1).collect::<Vec<_>>()) {
        Ok(report) => {
            println!("{report}");
            ExitCode::SUCCESS
        }
        Err(problem) => {
            eprintln!("tfhe-ntt: error: {problem}");
            ExitCode::FAILURE
        }
    }
}
