//! Charts, as SVG.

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

/// Bars of ratios.
pub fn svg(title: &str, groups: &[Group]) -> String {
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
    page(y, &shapes)
}

/// Milliseconds, by lines of code.
pub struct Line {
    pub name: &'static str,
    pub color: &'static str,
    pub points: Vec<(usize, f64)>,
}

/// Lines from a common origin, each named at its end.
pub fn lines(title: &str, lines: &[Line]) -> String {
    let points = || lines.iter().flat_map(|line| &line.points);
    let widest = points().map(|point| point.0).max().unwrap_or(1) as f64;
    let seconds = points().map(|point| point.1 / 1e3).fold(1.0, f64::max).ceil();
    let x = |size: usize| 60.0 + size as f64 / widest * 410.0;
    let y = |millis: f64| 300.0 - millis / 1e3 / seconds * 250.0;

    let mut shapes = text(16.0, 26.0, "font-size='15' font-weight='bold'", title);
    for second in 0..=seconds as u32 {
        let y = y(f64::from(second) * 1e3);
        shapes += &format!("<path d='M60,{y:.0}H470' stroke='#ddd'/>\n");
        shapes += &text(52.0, y + 4.0, "text-anchor='end' fill='#666'", &format!("{second} s"));
    }
    for (size, _) in lines.iter().take(1).flat_map(|line| &line.points) {
        let label = format!("{} lines", crate::grouped(*size));
        shapes += &text(x(*size), 322.0, "text-anchor='middle' fill='#666'", &label);
    }
    let mut last_label = 0.0;
    for Line { name, color, points } in lines {
        let places: Vec<_> = points.iter().map(|&(size, millis)| (x(size), y(millis))).collect();
        let path: String = places.iter().map(|(x, y)| format!("{x:.0},{y:.0} ")).collect();
        shapes += &format!(
            "<polyline points='{path}' fill='none' stroke='{color}' stroke-width='2.5'/>\n"
        );
        for (x, y) in places {
            shapes += &format!("<circle cx='{x:.0}' cy='{y:.0}' r='4' fill='{color}'/>\n");
        }
        let millis = points.last().map_or(0.0, |point| point.1);
        last_label = (y(millis) + 4.0).max(last_label + 16.0);
        let label = format!("{name}, {} ms", crate::grouped(millis as usize));
        shapes += &text(482.0, last_label, &format!("fill='{color}'"), &label);
    }
    page(340.0, &shapes)
}

fn text(x: f64, y: f64, style: &str, text: &str) -> String {
    format!("<text x='{x:.0}' y='{y:.0}' {style}>{text}</text>\n")
}

fn page(y: f64, shapes: &str) -> String {
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='700' height='{y}' font-family='sans-serif' \
         font-size='13'>\n<rect width='700' height='{y}' fill='#fff'/>\n{shapes}</svg>\n"
    )
}
