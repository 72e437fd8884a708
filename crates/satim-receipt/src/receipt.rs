use crate::{Error, Logo, layout, pdf};

/// The most characters in any one text of a receipt.
pub const MAX_TEXT_CHARS: usize = 2_000;
/// The most texts in a receipt. A row counts as two.
pub const MAX_TEXTS: usize = 200;
/// The most items in a receipt. They do not count towards [`MAX_TEXTS`].
pub const MAX_ITEMS: usize = 200;

pub(crate) const DEFAULT_COLOR: [u8; 3] = [0x0b, 0x5c, 0x46];

/// The language of a receipt, which decides the side it is read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// Left to right.
    French,
    /// Right to left.
    Arabic,
    /// Left to right.
    English,
}

impl Language {
    pub(crate) fn tag(self) -> &'static str {
        match self {
            Self::French => "fr",
            Self::Arabic => "ar",
            Self::English => "en",
        }
    }

    pub(crate) fn is_right_to_left(self) -> bool {
        self == Self::Arabic
    }
}

/// What a receipt says. See the [crate's example](crate).
///
/// Every text is plain: nothing in it is markup, its line breaks are kept, and its direction has
/// no effect on the texts around it. A number in groups, such as `0550 12 34 56`, always runs left
/// to right.
#[derive(Clone, Debug)]
#[must_use]
pub struct Receipt {
    pub(crate) language: Language,
    pub(crate) shop: String,
    pub(crate) title: String,
    pub(crate) color: [u8; 3],
    pub(crate) logo: Option<Logo>,
    pub(crate) contact: Vec<String>,
    pub(crate) status: Option<String>,
    pub(crate) total: Option<[String; 2]>,
    pub(crate) rows: Vec<[String; 2]>,
    pub(crate) items_title: Option<String>,
    pub(crate) items: Vec<[String; 3]>,
    pub(crate) notes: Vec<String>,
}

impl Receipt {
    /// Starts a receipt under the shop's name and a title such as "Payment receipt".
    pub fn new(language: Language, shop: impl Into<String>, title: impl Into<String>) -> Self {
        Self {
            language,
            shop: shop.into(),
            title: title.into(),
            color: DEFAULT_COLOR,
            logo: None,
            contact: Vec::new(),
            status: None,
            total: None,
            rows: Vec::new(),
            items_title: None,
            items: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Sets the colour of the band across the top, as red, green and blue.
    pub fn color(mut self, rgb: [u8; 3]) -> Self {
        self.color = rgb;
        self
    }

    /// Puts the shop's logo opposite its name.
    pub fn logo(mut self, logo: Logo) -> Self {
        self.logo = Some(logo);
        self
    }

    /// Adds a small line under the shop's name: its address, telephone or tax number.
    pub fn contact(mut self, line: impl Into<String>) -> Self {
        self.contact.push(line.into());
        self
    }

    /// Sets the line under the title, such as "Payment accepted".
    pub fn status(mut self, status: impl Into<String>) -> Self {
        self.status = Some(status.into());
        self
    }

    /// Sets the amount that stands out above the rows.
    pub fn total(mut self, label: impl Into<String>, amount: impl Into<String>) -> Self {
        self.total = Some([label.into(), amount.into()]);
        self
    }

    /// Adds a row to the table. A value with both Arabic and Latin letters takes the receipt's
    /// direction. Any other runs as its letters do, or left to right if it has none.
    pub fn row(mut self, label: impl Into<String>, value: impl Into<String>) -> Self {
        self.rows.push([label.into(), value.into()]);
        self
    }

    /// Sets the heading of the items, such as "Your order". It is shown only if there are any.
    pub fn items_title(mut self, title: impl Into<String>) -> Self {
        self.items_title = Some(title.into());
        self
    }

    /// Adds something that was bought, under the rows. `detail` may be empty, or a text such as
    /// `2 × 900.00 DZD`.
    pub fn item(
        mut self,
        name: impl Into<String>,
        detail: impl Into<String>,
        amount: impl Into<String>,
    ) -> Self {
        self.items.push([name.into(), detail.into(), amount.into()]);
        self
    }

    /// Adds a sentence under the table.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Writes the receipt on as many A4 pages as it needs. The same receipt gives the same bytes.
    ///
    /// # Errors
    ///
    /// When a text is longer than [`MAX_TEXT_CHARS`], or there are more than [`MAX_TEXTS`] texts
    /// or [`MAX_ITEMS`] items.
    pub fn to_pdf(&self) -> Result<Vec<u8>, Error> {
        if self.texts().nth(MAX_TEXTS).is_some() {
            return Err(Error::TooManyTexts);
        }
        if self.items.len() > MAX_ITEMS {
            return Err(Error::TooManyItems);
        }
        let too_long = |text: &String| text.chars().nth(MAX_TEXT_CHARS).is_some();
        if self
            .texts()
            .chain(self.items.iter().flatten())
            .any(too_long)
        {
            return Err(Error::TextTooLong);
        }
        pdf::write(&self.title, self.language, &layout::pages(self)?)
    }

    fn texts(&self) -> impl Iterator<Item = &String> {
        [&self.shop, &self.title]
            .into_iter()
            .chain(&self.contact)
            .chain(&self.status)
            .chain(self.total.iter().chain(&self.rows).flatten())
            .chain(&self.items_title)
            .chain(&self.notes)
    }
}
