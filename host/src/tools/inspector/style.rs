//! The inspector's font and colours.

use egui::{Color32, Context, FontData, FontDefinitions, FontFamily, FontId, Theme, vec2};

pub const ACCENT: Color32 = Color32::from_rgb(90, 220, 255);
pub const GOOD: Color32 = Color32::from_rgb(115, 235, 165);
pub const BUSY: Color32 = Color32::from_rgb(255, 205, 80);
pub const BAD: Color32 = Color32::from_rgb(255, 105, 105);
pub const VIOLET: Color32 = Color32::from_rgb(190, 150, 255);
/// What was so before an edit, as in the trails.
pub const FORMER: Color32 = Color32::from_rgb(255, 140, 65);
pub const TEXT: Color32 = Color32::from_rgb(215, 222, 238);
pub const FAINT: Color32 = Color32::from_rgb(130, 140, 168);
/// A filled bar that text is written on.
pub const FILL: Color32 = Color32::from_rgb(28, 98, 135);
pub const RAISED: Color32 = Color32::from_rgb(40, 46, 70);
pub const PANEL: Color32 = Color32::from_rgb(19, 22, 36);
pub const SUNKEN: Color32 = Color32::from_rgb(10, 12, 22);

pub const FONT: FontId = FontId::monospace(11.5);

/// Built in, so that the inspector can be read whatever becomes of a project's own fonts.
const FONT_FILE: &[u8] = include_bytes!("../../../../assets/fonts/mono.ttf");

pub fn install(context: &Context) {
    let mut fonts = FontDefinitions::empty();
    fonts.font_data.insert("mono".to_owned(), FontData::from_static(FONT_FILE).into());
    for family in [FontFamily::Proportional, FontFamily::Monospace] {
        fonts.families.insert(family, vec!["mono".to_owned()]);
    }
    context.set_fonts(fonts);
    context.set_theme(Theme::Dark);
    // The window's thread, which places the pointer, would not know of a zoom.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.style_mut_of(Theme::Dark, |style| {
        style.text_styles.values_mut().for_each(|font| *font = FONT);
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(5.0, 4.0);
        style.spacing.button_padding = vec2(5.0, 2.0);
        style.spacing.indent = 12.0;
        style.spacing.slider_width = 72.0;
        style.spacing.scroll = egui::style::ScrollStyle::thin();

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (PANEL, PANEL, SUNKEN);
        (visuals.selection.bg_fill, visuals.selection.stroke.color) = (FILL, Color32::WHITE);
        visuals.weak_text_color = Some(FAINT);
        visuals.slider_trailing_fill = true;
        // Blinking would keep a paused game drawing.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = RAISED;
        (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (TEXT, TEXT);
        (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (RAISED, RAISED);
        for lit in [&mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
            (lit.bg_fill, lit.weak_bg_fill) = (FILL, FILL);
        }
    });
}
