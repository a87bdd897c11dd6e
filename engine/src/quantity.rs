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

/// The quantity as Kubernetes writes it: `1Gi` for `1024Mi`, and `500m` for `0.5`. `None` if Kubernetes would refuse
/// it.
pub fn canonical(quantity: &Quantity) -> Option<String> {
    let text = quantity.to_string();
    let exact = quantity.amount()? * 1000.0;
    let has_exponent = text.contains(['e', 'E']) && text.ends_with(|last: char| last.is_ascii_digit());
    if has_exponent || exact.abs() >= 1e18 || (exact - exact.round()).abs() > exact.abs() * 1e-15 {
        return Some(text);
    }
    let mut amount = exact.round() as i128;
    let (base, suffixes) = match text.ends_with('i') && amount % 1000 == 0 && amount.abs() >= 1_024_000 {
        true => (1024, ["", "Ki", "Mi", "Gi", "Ti", "Pi"]),
        false => (1000, ["", "k", "M", "G", "T", "P"]),
    };
    if amount % 1000 != 0 {
        return Some(format!("{amount}m"));
    }
    amount /= 1000;
    let mut power = 0;
    while amount != 0 && amount % base == 0 {
        (amount, power) = (amount / base, power + 1);
    }
    Some(format!("{amount}{}", suffixes.get(power)?))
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
    fn the_canonical_spelling_keeps_the_amount_and_its_kind_of_suffix() {
        let pairs = [("1024Mi", "1Gi"), ("1.5Gi", "1536Mi"), ("0.5Ki", "512"), ("0.5", "500m"), ("2000m", "2")];
        for (given, wanted) in pairs.into_iter().chain([("1000", "1k"), ("1024", "1024"), ("0", "0"), ("100u", "100u")])
        {
            assert_eq!(canonical(&given.into()).as_deref(), Some(wanted));
        }
        assert_eq!(canonical(&"lots".into()), None);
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
