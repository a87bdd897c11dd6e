//! The little SVG that the chart and the demo's picture need.

/// `style` is attributes that every shape inherits.
pub fn document(title: &str, width: usize, height: usize, style: &str, shapes: &[String]) -> String {
    let size = format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);
    let (title, shapes) = (escape(title), shapes.join("\n"));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" {size} {style}>\n<title>{title}</title>\n{shapes}\n</svg>\n"
    )
}

pub fn text(x: usize, y: usize, style: &str, content: &str) -> String {
    format!(r#"<text x="{x}" y="{y}" xml:space="preserve" {style}>{}</text>"#, escape(content))
}

/// XML has no way to write most control characters.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_stays_text() {
        assert_eq!(super::escape("<a>&lt;\u{1b}"), "&lt;a&gt;&amp;lt; ");
    }
}
