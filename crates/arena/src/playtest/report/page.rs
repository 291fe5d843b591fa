//! An HTML page that needs nothing else. Every text that goes in is escaped here.

use plyground_draw::escaped;

const HEAD: &str = "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n";
const GENERATOR: &str = "<meta name=\"generator\" content=\"Plyground playtest\">";

/// Whether a file that begins with these bytes is one of our reports.
pub fn is_report(beginning: &[u8]) -> bool {
    String::from_utf8_lossy(beginning).contains(GENERATOR)
}

pub(super) struct Page {
    title: String,
    body: String,
    in_section: bool,
}

impl Page {
    pub fn new(title: &str, options: &[(String, String)], about: &str) -> Page {
        let chips = options.iter().map(|(name, value)| tag("li", &format!("{name} = {value}")));
        let body = format!(
            "<header>\n<p class=\"kind\">Playtest report</p>\n{}<ul class=\"options\">{}</ul>\n{}</header>\n",
            tag("h1", title),
            chips.collect::<String>(),
            tag("p", about),
        );
        Page { title: format!("{title}: playtest report"), body, in_section: false }
    }

    pub fn verdict(&mut self, text: &str) {
        self.body += &format!("<div class=\"verdict\">{}</div>\n", tag("p", text));
    }

    /// Headline figures, each with a label above it and a remark below.
    pub fn tiles(&mut self, tiles: impl IntoIterator<Item = [String; 3]>) {
        let tile = |[label, figure, remark]: [String; 3]| {
            format!(
                "<div>{}{}{}</div>\n",
                tag("dt", &label),
                tag("dd", &figure),
                tag("dd", &remark)
            )
        };
        let tiles: String = tiles.into_iter().map(tile).collect();
        self.body += &format!("<dl class=\"tiles\">\n{tiles}</dl>\n");
    }

    pub fn section(&mut self, heading: &str) {
        self.end_section();
        self.body += &format!("<section>\n{}", tag("h2", heading));
        self.in_section = true;
    }

    fn end_section(&mut self) {
        if std::mem::take(&mut self.in_section) {
            self.body += "</section>\n";
        }
    }

    /// A paragraph, in which what stands between backticks is code.
    pub fn text(&mut self, text: &str) {
        if !text.is_empty() {
            let part = |(at, part)| {
                if at % 2 == 0 { escaped(part) } else { tag("code", part).trim_end().into() }
            };
            let parts: String = text.split('`').enumerate().map(part).collect();
            self.body += &format!("<p>{parts}</p>\n");
        }
    }

    /// Our own SVG documents, side by side as far as they fit.
    pub fn figures(&mut self, drawings: impl IntoIterator<Item = String>) {
        let drawings: String = drawings.into_iter().collect();
        if !drawings.is_empty() {
            self.body += &format!("<figure>\n{drawings}</figure>\n");
        }
    }

    pub fn table(&mut self, headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
        let row = |cells: Vec<String>| {
            format!("<tr>{}</tr>\n", cells.iter().map(|cell| tag("td", cell)).collect::<String>())
        };
        self.body += &format!(
            "<div class=\"table\"><table>\n<thead><tr>{}</tr></thead>\n<tbody>\n{}</tbody></table></div>\n",
            headings.iter().map(|heading| tag("th", heading)).collect::<String>(),
            rows.into_iter().map(row).collect::<String>(),
        );
    }

    pub fn finish(mut self) -> String {
        self.end_section();
        format!(
            "{HEAD}{GENERATOR}\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             {}<style>\n{}</style>\n</head>\n<body>\n<main>\n{}</main>\n</body>\n</html>\n",
            tag("title", &self.title),
            include_str!("page.css"),
            self.body,
        )
    }
}

fn tag(name: &str, text: &str) -> String {
    format!("<{name}>{}</{name}>\n", escaped(text))
}
