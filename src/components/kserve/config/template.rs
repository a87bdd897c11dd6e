//! The part of Go's `text/template` that hosts and paths need. Whatever passes here, Go parses and runs.

const SUPPORTED: &str = "a field, a quoted text, index, or, printf with %s, if, else and end";
const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

/// What a template may name.
pub struct Inputs<'a> {
    pub fields: &'a [(&'a str, &'a str)],
    pub maps: &'a [&'a str],
    /// What each of the maps has under every key.
    pub entry: &'a str,
}

/// An `if` that has not ended.
struct Branch {
    is_taken: bool,
    is_else: bool,
}

/// A branch that is not taken is checked too, as another model may take it.
pub fn render(template: &str, inputs: &Inputs) -> Result<String, String> {
    let mut output = String::new();
    let mut branches = Vec::<Branch>::new();
    let mut rest = template;
    while let Some((text, opened)) = rest.split_once("{{") {
        let (action, after) = opened.split_once("}}").ok_or("a {{ is never closed")?;
        let (text, action) = match action.strip_prefix('-').filter(|rest| rest.starts_with(SPACE)) {
            Some(action) => (text.trim_end_matches(SPACE), action),
            None => (text, action),
        };
        let (action, after) = match action.strip_suffix('-').filter(|rest| rest.ends_with(SPACE)) {
            Some(action) => (action, after.trim_start_matches(SPACE)),
            None => (action, after),
        };
        let is_shown = branches.iter().all(|branch| branch.is_taken);
        let words: Vec<_> = action.split(SPACE).filter(|word| !word.is_empty()).collect();
        let mut value = String::new();
        match words[..] {
            ["if", ref test @ ..] => branches.push(Branch { is_taken: !inputs.call(test)?.is_empty(), is_else: false }),
            ["else"] => {
                let branch = branches.last_mut().filter(|branch| !branch.is_else).ok_or("an else has no if")?;
                *branch = Branch { is_taken: !branch.is_taken, is_else: true };
            }
            ["end"] => _ = branches.pop().ok_or("an end has no if")?,
            _ => value = inputs.call(&words)?,
        }
        if is_shown {
            output.extend([text, &value]);
        }
        rest = after;
    }
    if branches.is_empty() { Ok(output + rest) } else { Err("an if has no end".into()) }
}

impl<'a> Inputs<'a> {
    fn call(&self, words: &[&'a str]) -> Result<String, String> {
        let values = |words: &[&'a str]| words.iter().map(|word| self.value(word)).collect::<Result<Vec<_>, _>>();
        match *words {
            [word] => self.value(word).map(str::to_owned),
            ["index", map, key] if self.is_map(map) => self.value(key).map(|_| self.entry.into()),
            ["or", ref choices @ ..] => {
                Ok(values(choices)?.into_iter().find(|text| !text.is_empty()).unwrap_or("").into())
            }
            ["printf", format, ref arguments @ ..] => {
                let pieces = Vec::from_iter(self.value(format)?.split("%s"));
                let arguments = values(arguments)?;
                if pieces.len() != arguments.len() + 1 || pieces.iter().any(|piece| piece.contains('%')) {
                    return Err("printf needs one %s for each value, and no other verb".into());
                }
                Ok(pieces.into_iter().zip(arguments.into_iter().chain([""])).flat_map(<[_; 2]>::from).collect())
            }
            _ => Err(format!("{{{{ {} }}}} is none of {SUPPORTED}", words.join(" "))),
        }
    }

    fn value(&self, word: &'a str) -> Result<&'a str, String> {
        let quoted =
            word.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|text| !text.contains(['"', '\\']));
        let field = self.fields.iter().find(|(name, _)| *name == word).map(|(_, value)| *value);
        let entry = word.rsplit_once('.').filter(|(map, key)| self.is_map(map) && is_identifier(key));
        quoted.or(field).or(entry.map(|_| self.entry)).ok_or_else(|| {
            let fields = self.fields.iter().map(|(name, _)| name.to_string());
            let known: Vec<_> = fields.chain(self.maps.iter().map(|map| format!("{map}.KEY"))).collect();
            format!("{word} is none of {}", known.join(", "))
        })
    }

    fn is_map(&self, word: &str) -> bool {
        self.maps.contains(&word)
    }
}

fn is_identifier(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_ascii_digit())
        && word.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    const INPUTS: Inputs = Inputs { fields: &[(".Name", "iris"), (".Empty", "")], maps: &[".Labels"], entry: "x" };

    #[test]
    fn templates_give_what_go_gives() {
        for (template, text) in [
            ("a}}b", "a}}b"),
            ("{{.Name}}.{{ .Labels.team }}", "iris.x"),
            ("a {{- .Name -}}\n b", "airisb"),
            (r#"{{ index .Labels "example.org/team" }}"#, "x"),
            (r#"{{ printf "%s-%s.a" .Name "b" }}{{ or .Empty "c" }}"#, "iris-b.ac"),
            ("{{ if .Name }}a{{ if .Empty }}b{{ else }}c{{ end }}{{ else }}d{{ end }}e", "ace"),
        ] {
            assert_eq!(render(template, &INPUTS).as_deref(), Ok(text));
        }
    }

    #[test]
    fn what_go_cannot_parse_or_run_is_refused() {
        for (template, cause) in [
            ("{{ .Name }", "never closed"),
            ("{{ }}", "is none of"),
            ("{{ Name }}", "Name is none of .Name"),
            ("{{ .name }}", ".name is none of .Name"),
            ("{{-.Name }}", "is none of"),
            ("{{ .Name | lower }}", "is none of a field"),
            ("{{ .Labels.my-team }}", "is none of"),
            ("{{ if .Name }}", "no end"),
            ("{{ end }}", "no if"),
            ("{{ if .Name }}{{ else }}{{ else }}{{ end }}", "no if"),
            ("{{ if .Empty }}{{ .Nmae }}{{ end }}", ".Nmae"),
            (r#"{{ printf "%d" .Name }}"#, "printf"),
        ] {
            let refusal = render(template, &INPUTS).unwrap_err();
            assert!(refusal.contains(cause), "{template}: {refusal}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(20), ..ProptestConfig::default() })]

        #[test]
        fn no_action_is_left_in_what_is_rendered(template in r#"(\{\{|\}\}|-| |é|"|if|else|end|or|printf|\.Name){0,12}"#) {
            prop_assert!(!render(&template, &INPUTS).unwrap_or_default().contains("{{"));
        }
    }
}
