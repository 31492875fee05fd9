import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.formatting import from_markdown, plain

PIX = "00020126360014BR.GOV.BCB.PIX0114+55119555501015204000053039865802BR62070503***6304ABCD"


@pytest.mark.parametrize(
    ("markdown", "whatsapp", "sms"),
    [
        ("## **Horários** ##", "*Horários*", "Horários"),
        ("**Pix**, __cartão__ e ~~cheque~~", "*Pix*, *cartão* e ~cheque~", "Pix, cartão e cheque"),
        ("já é *negrito* e _itálico_", "já é *negrito* e _itálico_", "já é negrito e itálico"),
        ("***muito***", "*muito*", "muito"),
        ("**a *b* c**", "*a b c*", "a b c"),
        ("📅**Quinta**, valor:**R$ 90**", "📅*Quinta*, valor:*R$ 90*", "📅Quinta, valor:R$ 90"),
        ("**Atenção: **traga", "*Atenção:* traga", "Atenção: traga"),
        ("* um\n  + dois\n3. três", "- um\n  - dois\n3. três", "- um\n  - dois\n3. três"),
        ("[a.invalid](https://a.invalid) <https://b.invalid/_x_>", "https://a.invalid https://b.invalid/_x_", None),
        ("[ligue](tel:+551130000101)", "ligue: +551130000101", None),
        ("| Exame | Preço |\n|---|--:|\n| Eco | R\\$ 90 |\n\n---", "Exame · Preço\nEco · R$ 90", None),
        ("`sala 4`, R$ 5 * 3 &lt; 20", "sala 4, R$ 5 * 3 < 20", None),
        (PIX, PIX, None),
    ],
)
def test_markdown_becomes_each_channels_own(markdown, whatsapp, sms):
    assert from_markdown(markdown) == whatsapp
    assert plain(whatsapp) == (sms or whatsapp)


@given(
    st.lists(st.sampled_from(["*", "**", "_", "~~", "# ", "- ", "`", "|", " ", "\n", "dia", "15h", "é"])).map("".join)
)
def test_only_marks_are_ever_lost(text):
    assert list(filter(str.isalnum, plain(from_markdown(text)))) == list(filter(str.isalnum, text))
