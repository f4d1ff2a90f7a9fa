//! A bar chart of ratios, as SVG.

/// Hotshot's time over somebody else's, at each size.
pub struct Group {
    pub work: &'static str,
    pub against: &'static str,
    pub ratios: Vec<(String, f64)>,
}

const LEFT: f64 = 340.0;
/// The length of a ratio of 1.
const UNIT: f64 = 260.0;
const BAR: f64 = 18.0;

pub fn svg(title: &str, groups: &[Group]) -> String {
    let text = |x: f64, y: f64, style: &str, text: &str| {
        format!("<text x='{x:.0}' y='{y:.0}' {style}>{text}</text>\n")
    };
    let mut shapes = text(16.0, 26.0, "font-size='15' font-weight='bold'", title);
    let mut y = 56.0;
    for Group { work, against, ratios } in groups {
        shapes += &text(16.0, y + 20.0, "font-weight='bold'", work);
        shapes += &text(16.0, y + 38.0, "fill='#666'", against);
        let (x, height) = (LEFT + UNIT, ratios.len() as f64 * BAR + 4.0);
        shapes += &text(x, y - 7.0, "font-size='11' text-anchor='middle'", "even");
        let mark = format!("<path d='M{x:.0},{:.0}v{height}' stroke='#222'/>\n", y - 3.0);
        for (size, ratio) in ratios {
            // Judged as it is printed.
            let color = if *ratio < 1.005 { "#2a7ab9" } else { "#d9822b" };
            let width = ratio.min(1.35) * UNIT;
            shapes += &text(LEFT - 8.0, y + 12.0, "text-anchor='end'", size);
            shapes += &format!("<path d='M{LEFT},{y}h{width:.0}v15H{LEFT}z' fill='{color}'/>\n");
            shapes += &text(LEFT + 6.0, y + 12.0, "fill='#fff'", &format!("{ratio:.2}"));
            y += BAR;
        }
        shapes += &mark;
        y += 26.0;
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='700' height='{y}' font-family='sans-serif' \
         font-size='13'>\n<rect width='700' height='{y}' fill='#fff'/>\n{shapes}</svg>\n"
    )
}
