//! Kubernetes quantities, such as `500m` and `2Gi`.

use dsc_operator_api::Quantity;
use serde_json::Value;

/// The amount in thousandths of its unit, which is as fine as Kubernetes counts resources.
pub fn thousandths(quantity: &Value) -> Option<i128> {
    let amount = quantity.as_f64().or_else(|| Quantity::from(quantity.as_str()?).amount())?;
    Some((amount * 1000.0).round() as i128)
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
    }

    #[test]
    fn what_kubernetes_refuses_is_no_amount() {
        for text in
            ["lots", "", "1e3Mi", "1e3m", "1E3k", "1e1.5", "1e", "1K", "1mi", "1 Gi", " 1", "inf", "NaN", "1.2.3"]
        {
            assert_eq!(thousandths(&json!(text)), None, "{text}");
        }
        for (text, amount) in [("+1.", 1000), ("-.5", -500), ("1E", 10_i128.pow(21)), ("1E2", 100_000), ("5e-3", 5)] {
            assert_eq!(thousandths(&json!(text)), Some(amount), "{text}");
        }
    }
}
