//! Kubernetes quantities, such as `500m` and `2Gi`.

use serde_json::Value;

const SUFFIXES: [(&str, f64); 15] = [
    ("Ki", (1u64 << 10) as f64),
    ("Mi", (1u64 << 20) as f64),
    ("Gi", (1u64 << 30) as f64),
    ("Ti", (1u64 << 40) as f64),
    ("Pi", (1u64 << 50) as f64),
    ("Ei", (1u64 << 60) as f64),
    ("n", 1e-9),
    ("u", 1e-6),
    ("m", 1e-3),
    ("k", 1e3),
    ("M", 1e6),
    ("G", 1e9),
    ("T", 1e12),
    ("P", 1e15),
    ("E", 1e18),
];

/// The amount in thousandths of its unit, which is as fine as Kubernetes counts resources.
pub fn thousandths(quantity: &Value) -> Option<i128> {
    let amount = quantity.as_f64().or_else(|| {
        let text = quantity.as_str()?;
        let scaled = SUFFIXES.iter().find_map(|&(suffix, factor)| Some((text.strip_suffix(suffix)?, factor)));
        let (number, factor) = scaled.unwrap_or((text, 1.0));
        Some(number.parse::<f64>().ok()? * factor)
    })?;
    amount.is_finite().then(|| (amount * 1000.0).round() as i128)
}

/// The shortest exact spelling of an amount of thousandths.
pub fn spelt(thousandths: i128) -> String {
    if thousandths % 1000 != 0 {
        return format!("{thousandths}m");
    }
    let whole = thousandths / 1000;
    let binary = [("Ti", 40), ("Gi", 30), ("Mi", 20), ("Ki", 10)]
        .into_iter()
        .find(|(_, bits)| whole != 0 && whole % (1 << bits) == 0);
    binary.map_or(whole.to_string(), |(suffix, bits)| format!("{}{suffix}", whole >> bits))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn spellings_of_one_amount_are_equal() {
        for (a, b) in [(json!(0.5), "500m"), (json!("1024Mi"), "1Gi"), (json!("1e3"), "1k"), (json!(2), "2000m")] {
            assert_eq!(thousandths(&a), thousandths(&b.into()));
        }
        assert_eq!(thousandths(&json!("1.5Ki")), Some(1_536_000));
        assert_eq!(thousandths(&json!("lots")), None);
    }
}
