//! Users' files: the objects in them, and the line of each field.

use std::{
    collections::BTreeMap,
    fmt, fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use dsc_operator_engine::{
    json::JsonExt,
    object::{ObjectKey, parse_gvk},
};
use dsc_operator_manifests::yaml;
use json_patch::jsonptr::Pointer;
use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, SeqAccess, Visitor},
};
use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, Spanned};

const MAX_MIB: u64 = 16;

/// The `-f` flag.
#[derive(clap::Args, Debug)]
pub struct Files {
    /// YAML or JSON files of up to 16 MiB each; `-` is standard input
    #[arg(short = 'f', long = "filename", value_name = "FILE", num_args = 1..)]
    pub paths: Vec<PathBuf>,
}

impl Files {
    /// Each file's name, and its objects. One that cannot be read does not stop the others.
    pub fn read(&self) -> impl Iterator<Item = (String, Result<Vec<Entry>, Error>)> {
        self.paths.iter().map(|path| {
            let name = if path == Path::new("-") { "<stdin>".into() } else { path.display().to_string() };
            let entries = text(path).and_then(|text| parse(&name, &text));
            (name, entries)
        })
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot be read: {0}")]
    Read(#[from] io::Error),
    #[error("is larger than the limit of {MAX_MIB} MiB")]
    TooLarge,
    #[error("is not UTF-8 text: save it as UTF-8")]
    Encoding,
    #[error(transparent)]
    Yaml(#[from] yaml::Error),
}

impl Error {
    pub fn line(&self) -> Option<u64> {
        match self {
            Self::Yaml(yaml::Error::Read(error)) => error.location().map(|location| location.line()),
            _ => None,
        }
    }
}

/// An object, and where it was written.
#[derive(Debug)]
pub struct Entry {
    pub file: String,
    pub object: Value,
    outline: Outline,
}

impl Entry {
    /// The line of the field at a JSON pointer, or of the nearest block around it that is written.
    pub fn line(&self, pointer: &str) -> u64 {
        let mut outline = &self.outline;
        for key in keys(pointer) {
            let Some(child) = outline.children.get(&key) else { break };
            outline = child;
        }
        outline.line
    }

    /// The pointer to each key that is written more than once, and the line of a value that is lost by it.
    pub fn repeated_keys(&self) -> Vec<(String, u64)> {
        self.outline.repeated_keys("")
    }
}

/// The kind and name that an object gives itself. What is missing or malformed is empty.
pub fn key_of(object: &Value) -> ObjectKey {
    let gvk = parse_gvk(object.text("/apiVersion"), object.text("/kind"));
    ObjectKey::from_gvk(&gvk, Some(object.text("/metadata/namespace")), object.text("/metadata/name"))
}

pub use dsc_operator_engine::json::pointer;

/// The steps of a JSON pointer.
pub fn keys(pointer: &str) -> impl Iterator<Item = String> {
    Pointer::parse(pointer).into_iter().flat_map(Pointer::tokens).map(|token| token.decoded().into())
}

fn text(path: &Path) -> Result<String, Error> {
    let reader: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(fs::File::open(path)?) };
    let mut bytes = Vec::new();
    let limit = MAX_MIB << 20;
    if reader.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(Error::TooLarge);
    }
    String::from_utf8(bytes).map_err(|_| Error::Encoding)
}

/// The objects of a stream, as [`yaml::objects`] finds them.
pub fn parse(file: &str, text: &str) -> Result<Vec<Entry>, Error> {
    let documents = yaml::documents(text)?;
    let mut options = yaml::options();
    options.duplicate_keys = DuplicateKeyPolicy::PassThrough;
    let outlines: Vec<Spanned<Outline>> =
        serde_saphyr::from_multiple_with_options(text, options).map_err(yaml::Error::from)?;

    let mut entries = Vec::new();
    for (document, outline) in documents.into_iter().zip(outlines) {
        let mut whole = Outline::from(outline);
        yaml::collect(document, "", &mut |pointer, object| {
            let part = keys(pointer).try_fold(&mut whole, |outline, key| outline.children.get_mut(&key));
            entries.push(Entry { file: file.into(), object, outline: part.map(std::mem::take).unwrap_or_default() });
        })?;
    }
    Ok(entries)
}

/// The lines of a value and of all that it holds. A list's items go by their index.
#[derive(Debug, Default)]
struct Outline {
    line: u64,
    /// The line of an earlier key of the same name.
    replaces: Option<u64>,
    children: BTreeMap<String, Outline>,
}

impl Outline {
    fn repeated_keys(&self, at: &str) -> Vec<(String, u64)> {
        let below = self.children.iter().flat_map(|(key, child)| child.repeated_keys(&pointer(at, key)));
        self.replaces.map(|line| (at.to_owned(), line)).into_iter().chain(below).collect()
    }
}

impl From<Spanned<Outline>> for Outline {
    fn from(spanned: Spanned<Outline>) -> Self {
        Self { line: spanned.referenced.line(), ..spanned.value }
    }
}

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

macro_rules! leaves {
    ($($method:ident($($value:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $value)?) -> Result<Self, E> { Ok(self) })*
    };
}

impl<'de> Visitor<'de> for Outline {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    leaves!(
        visit_unit(),
        visit_none(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element::<Spanned<Self>>()? {
            self.children.insert(self.children.len().to_string(), item.into());
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = fields.next_entry::<Spanned<String>, Self>()? {
            let replaces = self.children.get(&key.value).map(|earlier| earlier.line);
            self.children.insert(key.value, Self { line: key.referenced.line(), replaces, ..value });
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_found_past_empty_documents_and_inside_lists() {
        let text = "\u{feff}# one\r\n---\r\n---\r\nnull\r\n---\r\nkind: List\r\nitems:\r\n- kind: A\r\n- kind: B\r\n  a/b:\r\n  - 1\r\n  - 80: x\r\n";
        let entries = parse("file", text).unwrap();
        assert_eq!(entries.iter().map(|entry| entry.object.clone()).collect::<Vec<_>>(), yaml::objects(text).unwrap());
        assert_eq!(entries[0].line(""), 8);
        let lines = ["/kind", "/a~1b", "/a~1b/0", "/a~1b/1/80", "/a~1b/7/absent"].map(|at| entries[1].line(at));
        assert_eq!(lines, [9, 10, 11, 12, 10]);
    }

    #[test]
    fn a_repeated_key_is_reported_and_a_merged_one_is_not() {
        let entries = parse("file", "a: &a {x: 1}\nb:\n  <<: *a\n  x: 2\nc:\n  d: 1\n  d: 2\n").unwrap();
        assert_eq!(entries[0].repeated_keys(), [("/c/d".into(), 6)]);
        assert_eq!((entries[0].line("/c/d"), entries[0].object["c"]["d"].as_i64()), (7, Some(2)));
    }
}
