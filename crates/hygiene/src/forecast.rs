//! How many turns are left until the limit.

use crate::series::Turns;

const RECENT_TURNS: usize = 40;
/// The largest steps are one-off reads that rarely come again, so steps are capped at this quantile.
const STEP_CAP_QUANTILE: f64 = 0.85;
/// The usual growth of a turn late in a real session. Erratic sessions tend back to it.
const USUAL_GROWTH: f64 = 900.0;
const STRONGEST_PULL: f64 = 0.35;

/// `None` while the context does not grow.
pub(crate) fn turns_left(epoch: Turns<'_>, limit: u64) -> Option<u32> {
    let newest_first: Vec<u64> = epoch.tokens().rev().take(RECENT_TURNS + 1).collect();
    let now = *newest_first.first()?;
    if newest_first.iter().take(RECENT_TURNS / 2 + 1).all(|&earlier| earlier >= now) {
        return None;
    }
    let mut steps: Vec<f64> = newest_first.windows(2).map(|pair| pair[0].saturating_sub(pair[1]) as f64).collect();
    steps.sort_by(f64::total_cmp);
    let mean = |value: &dyn Fn(f64) -> f64| steps.iter().map(|&step| value(step)).sum::<f64>() / steps.len() as f64;
    let plain = mean(&|step| step);
    let cap = steps[(steps.len() as f64 * STEP_CAP_QUANTILE) as usize].max(plain);
    let spread = mean(&|step| (step - plain).powi(2)).sqrt() / plain;
    let pull = STRONGEST_PULL * spread.min(1.0);
    let growth = mean(&|step| step.min(cap)).powf(1.0 - pull) * USUAL_GROWTH.powf(pull);
    let room = limit.saturating_sub(now) as f64;
    Some((room / growth).round().max(room.min(1.0)) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::series::Series;

    fn forecast(curve: impl IntoIterator<Item = u64>) -> Option<u32> {
        let mut series = Series::default();
        curve.into_iter().for_each(|tokens| series.push(tokens, 0));
        turns_left(series.since(0), 100_000)
    }

    #[test]
    fn steady_growth_is_taken_at_its_word() {
        assert_eq!(forecast((1..=10).map(|turn| turn * 5_000)), Some(10));
    }

    #[test]
    fn one_big_read_does_not_set_the_pace() {
        let curve = (0..30).map(|turn| 10_000 + turn * 1_000 + if turn > 25 { 40_000 } else { 0 });
        assert!((15..=25).contains(&forecast(curve).unwrap()));
    }

    #[test]
    fn no_growth_is_no_forecast_and_past_the_limit_is_zero() {
        assert_eq!(forecast([50_000]), None);
        assert_eq!(forecast([50_000, 50_000, 49_000]), None);
        assert_eq!(forecast([90_000, 101_000]), Some(0));
    }
}
