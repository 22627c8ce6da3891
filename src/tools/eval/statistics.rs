//! The arithmetic of trials.

pub fn is_majority(part: usize, whole: usize) -> bool {
    part * 2 > whole
}

/// `None` where there is nothing to take a share of.
pub fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_is_not_a_majority() {
        assert_eq!(
            [(2, 3), (1, 2), (2, 4), (0, 0), (1, 1)].map(|(part, whole)| is_majority(part, whole)),
            [true, false, false, false, true]
        );
    }
}
