//! The part of the outline that reads functions, and each `impl` with its members.

use syn::{Attribute, FnArg, GenericParam, ImplItem, Pat};

use super::item::{Function, Module, Owner, Role};
use super::mentions::Mentions;
use super::outline::{Head, Reader, bytes, head, unknown};
use super::tokens::unraw;

impl Reader<'_> {
    pub fn members(&mut self, block: &syn::ItemImpl, module: &Module) -> syn::Result<()> {
        let top = bytes(block).start..block.brace_token.span.open().byte_range().start;
        let (mut owner, heading) = (self.owner(block), self.tokens.spell(&top));
        let mut shared = self.tokens.within(&top).to_vec();
        for member in block.items.iter().filter(|member| matches!(member, ImplItem::Type(_))) {
            shared.extend(self.tokens.within(&bytes(member)));
        }
        let mut mentions = Mentions::default();
        mentions.add(&shared);

        let role = Role::Impl(Box::new(owner.clone()));
        let Some(whole) = self.add(Head::nameless(top, &block.attrs), role, module) else {
            return Ok(());
        };
        (whole.bytes, whole.mentions) = (bytes(block), mentions.clone());
        owner.block = whole.key.clone();
        let (conditions, obstacle) = (whole.conditions.clone(), whole.obstacle.clone());

        for member in &block.items {
            let item = match member {
                ImplItem::Fn(it) => {
                    let role = self.function(&it.attrs, &it.sig, &it.block);
                    self.add(head!(it, it.sig.ident), role, module)
                }
                ImplItem::Const(it) => {
                    // In a trait, `[Self; Self::COUNT]` would be of no one length.
                    let ty = format!(" {} ", self.spell(&it.ty))
                        .replace(" Self ::", &format!(" <{}> ::", owner.self_type));
                    let declaration = format!("const {}: {ty}", it.ident);
                    self.add(head!(it, it.ident), Role::Value(declaration), module)
                }
                ImplItem::Type(it) => self.add(head!(it, it.ident), Role::Other, module),
                ImplItem::Macro(it) => {
                    self.expansion(&it.mac, Head::nameless(bytes(it), &it.attrs), module)
                }
                _ => return Err(unknown(member)),
            };
            let Some(item) = item else { continue };
            item.key += &heading;
            item.conditions += &conditions;
            item.owner = Some(owner.clone());
            item.obstacle = item.obstacle.take().or(obstacle.clone());
            item.mentions.extend(&mentions);
            if let Role::Function(function) = &mut item.role {
                function.types.extend(&mentions);
                function.arguments.take_if(|_| is_generic(&block.generics));
            }
        }
        Ok(())
    }

    fn owner(&self, block: &syn::ItemImpl) -> Owner {
        let parameters = &block.generics.params;
        let arguments = parameters.iter().map(|parameter| match parameter {
            GenericParam::Lifetime(it) => format!("{},", it.lifetime),
            GenericParam::Type(it) => format!("{},", it.ident),
            GenericParam::Const(it) => format!("{},", it.ident),
        });
        let types = block.items.iter().filter_map(|member| match member {
            ImplItem::Type(it) => Some((it.ident.to_string(), self.spell(&it.ty))),
            _ => None,
        });
        let without_arguments = |path: String| path.split('<').take(1).collect();
        let self_name = match &*block.self_ty {
            syn::Type::Path(it) => it.path.segments.last().map(|it| it.ident.to_string()),
            _ => None,
        };
        let self_name = unraw(&self_name.unwrap_or_default()).to_owned();
        let trait_name = block.trait_.as_ref().and_then(|(path, _)| path.segments.last());
        let trait_name = trait_name.map(|it| it.ident.to_string());
        let head = block.trait_.iter().flat_map(|(path, _)| [bytes(path), bytes(&block.self_ty)]);
        let others = head.flat_map(|part| self.tokens.within(&part)).map(|it| unraw(it.text));
        Owner {
            block: String::new(),
            anchors: [&*self_name, unraw(&trait_name.unwrap_or_default())]
                .into_iter()
                .chain(others)
                .map(str::to_owned)
                .collect(),
            self_name,
            generics: format!("<{}>", self.spell(parameters)),
            arguments: format!("<{}>", arguments.collect::<String>()),
            self_type: self.spell(&block.self_ty),
            where_clause: self.spell(&block.generics.where_clause),
            of_trait: block.trait_.as_ref().map(|(path, _)| without_arguments(self.spell(path))),
            types: types.collect(),
        }
    }

    pub fn function(
        &self,
        attributes: &[Attribute],
        head: &syn::Signature,
        body: &syn::Block,
    ) -> Role {
        let (parameters, names): (Vec<_>, Vec<_>) =
            head.inputs.iter().map(|parameter| self.parameter(parameter)).unzip();
        let (whole, parentheses) = (bytes(head), head.paren_token.span.join().byte_range());
        let constness = head.constness.as_ref().map(bytes);
        let start = constness.as_ref().map_or(whole.start, |keyword| keyword.end);
        let tracks_caller = attributes.iter().any(|it| it.path().is_ident("track_caller"));
        let declaration = format!(
            "{}({}) {}",
            self.tokens.spell(&(start..parentheses.start)),
            parameters.join(", "),
            self.tokens.spell(&(parentheses.end..whole.end)),
        );
        let mut types = Mentions::default();
        types.add(self.tokens.within(&whole));
        let has_one_address = constness.is_none()
            && !tracks_caller
            && !is_generic(&head.generics)
            && !["impl", "async", "extern"].iter().any(|word| types.plain.contains(*word));
        Role::Function(Box::new(Function {
            signature: format!("{} {tracks_caller} {declaration}", constness.is_some()),
            arguments: names.into_iter().collect::<Option<_>>().filter(|_| has_one_address),
            body: body.brace_token.span.join().byte_range(),
            declaration,
            types,
            constness,
        }))
    }

    /// A parameter as a trait would declare it, and its name if it has just one.
    fn parameter(&self, parameter: &FnArg) -> (String, Option<(String, usize)>) {
        match parameter {
            FnArg::Receiver(it) => {
                let declared = self.spell(it).trim_start_matches("mut ").to_owned();
                (declared, it.attrs.is_empty().then(|| ("self".to_owned(), 0)))
            }
            FnArg::Typed(it) => {
                let name = match &*it.pat {
                    Pat::Ident(name) if name.by_ref.is_none() && name.subpat.is_none() => {
                        Some(name.ident.to_string())
                    }
                    Pat::Wild(_) => Some("_".to_owned()),
                    _ => None,
                };
                let name = name.filter(|_| it.attrs.is_empty());
                (format!("_: {}", self.spell(&it.ty)), name.map(|name| (name, bytes(&it.pat).end)))
            }
        }
    }
}

fn is_generic(generics: &syn::Generics) -> bool {
    generics.params.iter().any(|parameter| !matches!(parameter, GenericParam::Lifetime(_)))
}
