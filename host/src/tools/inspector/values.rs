//! The tabs that edit: an entity, the resources and the tuning.

use egui::{Button, CollapsingHeader, RichText, TextEdit, Ui};
use hotshot_api::Entity;
use hotshot_world::schema::{Kind, PoolType, Reader, Shape};
use hotshot_world::{State, Subject, Until};
use serde_json::json;

use super::fields::{Editor, differences, is_right_clicked};
use super::style::{ACCENT, BUSY};
use super::{Choices, Sight, Tab, Wishes};
use crate::tools::control::Command;
use crate::tools::why::Question;

const MAX_LISTED: usize = 120;

/// What stays above a tab while the rest scrolls.
pub fn toolbar(ui: &mut Ui, sight: &Sight, choices: &mut Choices, wishes: &mut Wishes) {
    if matches!(choices.tab, Tab::Resources | Tab::Tuning) {
        let search = TextEdit::singleline(&mut choices.search).hint_text("find a field");
        ui.add(search.desired_width(f32::INFINITY));
    }
    if choices.tab == Tab::Tuning {
        ui.horizontal(|ui| {
            let count = sight.tweaks.len();
            if ui.add_enabled(count > 0, Button::new("write to files")).clicked() {
                wishes.push(Ok(Command::WriteTuning));
            }
            if ui.add_enabled(count > 0, Button::new("undo")).clicked() {
                wishes.push(Ok(Command::UndoTuning));
            }
            if count > 0 {
                ui.colored_label(BUSY, format!("{count} changed"));
            }
        });
    }
}

pub fn entity(ui: &mut Ui, state: &State, choices: &mut Choices, wishes: &mut Wishes) {
    let Some((entity, prefab)) = choices.entity.and_then(|it| Some((it, state.find(it)?.0))) else {
        return list(ui, state, choices, wishes);
    };
    let plan = &state.blueprint().prefabs[prefab];
    ui.horizontal(|ui| {
        if ui.button("< all").clicked() {
            choices.entity = None;
        }
        let name = ui.colored_label(BUSY, format!("{} {entity}", plan.id));
        wishes.extend(
            is_right_clicked(ui, name.rect).then(|| Ok(why(None, Some(entity), String::new()))),
        );
        ui.weak("right-click: why?");
    });
    for pool in state.components_of(entity) {
        let pool_type = &state.schema().pools[pool];
        header(pool_type, true, "").show(ui, |ui| {
            let row = state.row(entity, pool).unwrap_or_default();
            edit(ui, pool_type, Some(entity), row, choices, wishes);
        });
    }
    ui.horizontal_wrapped(|ui| {
        for (pool, PoolType { name, .. }) in state.schema().sparse() {
            let has_it = state.row(entity, pool).is_some();
            let (sign, value) = if has_it { ('-', json!(null)) } else { ('+', json!({})) };
            if ui.button(format!("{sign} {name}")).clicked() {
                let (pool, entity, field) = (name.clone(), Some(entity), String::new());
                wishes.push(Ok(Command::Set { pool, entity, field, value }));
            }
        }
    });
}

/// Every entity, for those that are hard to click or have no place on the field.
fn list(ui: &mut Ui, state: &State, choices: &mut Choices, wishes: &mut Wishes) {
    if let Some(entity) = choices.entity {
        ui.colored_label(BUSY, format!("{entity} is not alive on this tick."));
        wishes.extend(
            ui.button("why?").clicked().then(|| Ok(why(None, Some(entity), String::new()))),
        );
    }
    ui.weak("Click an entity in the game, or here.");
    for (prefab, plan) in state.blueprint().prefabs.iter().enumerate() {
        let entities = state.entities(prefab);
        if entities.is_empty() {
            continue;
        }
        let title = format!("{} ({})", plan.id, entities.len());
        CollapsingHeader::new(title).id_salt(plan.id.as_str()).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for entity in entities.iter().take(MAX_LISTED) {
                    if ui.button(entity.to_string()).clicked() {
                        choices.entity = Some(*entity);
                    }
                }
                if entities.len() > MAX_LISTED {
                    ui.weak(format!("and {} more", entities.len() - MAX_LISTED));
                }
            });
        });
    }
}

/// A resource that is mostly switches is there to be played with, so it comes first, and open.
pub fn resources(ui: &mut Ui, state: &State, choices: &mut Choices, wishes: &mut Wishes) {
    let is_switchboard = |pool: &PoolType| {
        let fields = pool.ty.fields();
        2 * fields.iter().filter(|field| field.ty.shape == Shape::Bool).count() > fields.len()
    };
    let mut resources: Vec<_> = state.schema().of_kind(Kind::Resource).collect();
    resources.retain(|(_, pool)| is_found(pool, &choices.search));
    resources.sort_by_key(|(_, pool)| !is_switchboard(pool));
    for (pool, pool_type) in resources {
        header(pool_type, is_switchboard(pool_type), &choices.search)
            .show(ui, |ui| edit(ui, pool_type, None, state.values(pool), choices, wishes));
    }
}

/// Always today's, even in the past: there it is what the trails follow.
pub fn tuning(ui: &mut Ui, sight: &Sight, search: &str, wishes: &mut Wishes) {
    let tunings = sight.present.schema().of_kind(Kind::Tuning);
    for (place, (pool, pool_type)) in tunings.enumerate() {
        let PoolType { name, ty, .. } = pool_type;
        if !is_found(pool_type, search) {
            continue;
        }
        header(pool_type, place == 0, search).show(ui, |ui| {
            for leaf in
                ty.leaves().iter().filter(|leaf| has(name, search) || has(&leaf.path, search))
            {
                let (ty, old) = (&leaf.field.ty, &sight.present.values(pool)[leaf.range()]);
                let (mut new, mut in_file) = (old.to_vec(), old.to_vec());
                let mut tweaks = sight.tweaks.iter();
                if let Some(tweak) = tweaks.find(|it| it.tuning == *name && it.field == leaf.path) {
                    Reader::default().read(ty, &tweak.was, &mut in_file);
                }
                let mut editor = Editor::default();
                editor.slider(ui, &leaf.path, ty, &mut new, &in_file);
                wishes.extend(editor.mistake.map(Err));
                if !ty.same_value(old, &new) {
                    let (tuning, field) = (name.clone(), leaf.path.clone());
                    wishes.push(Ok(Command::Tune { tuning, field, value: ty.to_json(&new) }));
                }
            }
        });
    }
}

fn why(pool: Option<String>, entity: Option<Entity>, field: String) -> Command {
    Command::Ask(Question::Why(Subject { pool, entity, field }, Until::Shown))
}

fn header(pool: &PoolType, is_open: bool, search: &str) -> CollapsingHeader {
    CollapsingHeader::new(RichText::new(&pool.name).color(ACCENT))
        .id_salt((&pool.name, search.is_empty()))
        .default_open(is_open || !search.is_empty())
}

fn is_found(pool: &PoolType, search: &str) -> bool {
    has(&pool.name, search) || pool.ty.leaves().iter().any(|leaf| has(&leaf.path, search))
}

fn has(name: &str, search: &str) -> bool {
    name.to_lowercase().contains(&search.trim().to_lowercase())
}

fn edit(
    ui: &mut Ui,
    pool: &PoolType,
    entity: Option<Entity>,
    old: &[u8],
    choices: &mut Choices,
    wishes: &mut Wishes,
) {
    let (mut editor, mut new) = (Editor::default(), old.to_vec());
    editor.fields(ui, pool.ty.fields(), &mut new);
    wishes.extend(editor.mistake.map(Err));
    for (field, value) in differences(&pool.ty, old, &new, "") {
        wishes.push(Ok(Command::Set { pool: pool.name.clone(), entity, field, value }));
    }
    wishes.extend(editor.asked.map(|field| Ok(why(Some(pool.name.clone()), entity, field))));
    if let Some(followed) = editor.followed {
        (choices.entity, choices.tab) = (Some(followed), Tab::Entity);
    }
}
