//! A file as a flat list of tokens.

use std::ops::Range;

use proc_macro2::{Delimiter, Group, LexError, TokenStream, TokenTree};

/// Punctuation that means something else with a space in it.
const OPERATORS: [&str; 24] = [
    "::", "->", "=>", "..", "..=", "...", "&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "+=",
    "-=", "*=", "/=", "%=", "^=", "&=", "|=", "<<=", ">>=",
];

/// Brackets within brackets, beyond which the parser's stack is in danger.
const MAX_DEPTH: usize = 64;
/// The most tokens of an array that are parsed.
const MAX_TABLE: usize = 64;

/// One token, and the byte at which it starts.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub at: usize,
}

/// The tokens of a text, without its comments.
pub struct Tokens<'a> {
    text: &'a str,
    list: Vec<Token<'a>>,
}

impl<'a> Tokens<'a> {
    /// Also returns the text's outline: all but the bodies of its functions and its long tables,
    /// which are most of it and which nothing here needs parsed.
    pub fn of(text: &'a str) -> syn::Result<(Self, TokenStream)> {
        // The lexer keeps every text that it has seen, for as long as its spans are good.
        proc_macro2::extra::invalidate_current_thread_spans();
        let unmatched =
            |it: LexError| syn::Error::new(it.span(), "a bracket or a quote has no match");
        let mut tokens = Self { text, list: Vec::new() };
        let outline = tokens.read(text.parse().map_err(unmatched)?, 0)?;
        Ok((tokens, outline))
    }

    fn read(&mut self, stream: TokenStream, depth: usize) -> syn::Result<TokenStream> {
        let (mut outline, mut in_signature) = (Vec::new(), false);
        for mut tree in stream {
            let range = tree.span().byte_range();
            let text = &self.text[range.clone()];
            if text.starts_with("//") || text.starts_with("/*") {
                continue;
            }
            if let TokenTree::Group(group) = &mut tree {
                if depth == MAX_DEPTH {
                    return Err(syn::Error::new(group.span(), "brackets are nested too deeply"));
                }
                self.push(range.start..range.start + 1);
                let inside = self.read(group.stream(), depth + 1)?;
                self.push(range.end - 1..range.end);
                let is_left_out = match group.delimiter() {
                    Delimiter::Brace => std::mem::take(&mut in_signature),
                    Delimiter::Bracket => group.stream().into_iter().count() > MAX_TABLE,
                    _ => false,
                };
                let span = group.span();
                *group = Group::new(
                    group.delimiter(),
                    if is_left_out { TokenStream::new() } else { inside },
                );
                group.set_span(span);
            } else {
                let names_function = matches!(tree, TokenTree::Ident(_))
                    && self.list.last().is_some_and(|last| last.text == "fn");
                in_signature = names_function || in_signature && text != ";";
                self.push(range);
            }
            outline.push(tree);
        }
        Ok(outline.into_iter().collect())
    }

    /// The lexer gives `::` and `'a` in two pieces each.
    fn push(&mut self, range: Range<usize>) {
        if let Some(last) = self.list.last_mut() {
            let joined = &self.text[last.at..range.end];
            if last.text == "'" || OPERATORS.contains(&joined) {
                return last.text = joined;
            }
        }
        self.list.push(Token { at: range.start, text: &self.text[range] });
    }

    /// Those that start in a range of bytes.
    pub fn within(&self, bytes: &Range<usize>) -> &[Token<'a>] {
        let index = |byte| self.list.partition_point(|token| token.at < byte);
        &self.list[index(bytes.start)..index(bytes.end)]
    }

    /// The same on one line, which is the same however they were laid out.
    pub fn spell(&self, bytes: &Range<usize>) -> String {
        self.within(bytes).iter().map(|token| token.text).collect::<Vec<_>>().join(" ")
    }
}

/// `type`, for `r#type`.
pub fn unraw(name: &str) -> &str {
    name.strip_prefix("r#").unwrap_or(name)
}
