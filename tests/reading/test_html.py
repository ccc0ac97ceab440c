import pytest

from agent.mail.reading.mime import read_message
from tests.reading.letters import letter


def read(html, encoding="utf-8"):
    return read_message(letter(html, "Content-Type: text/html", encoding))


@pytest.mark.parametrize(
    "hidden",
    [
        '<div style="DISPLAY : None !important"><p style="display:block">secret</p></div>',
        '<span style="display:/**/none">secret</span>',
        '<span style="visibility:hidden"><b>secret</b></span>',
        '<span style="font-size:0"><i style="font-size:2em">secret</i></span>',
        '<span style="font:1px/1px Arial">secret</span>',
        '<span style="opacity:.0">secret</span>',
        '<div style="max-height:0;overflow:hidden">secret</div>',
        '<div style="height:0;overflow-y:hidden">secret</div>',
        '<div style="position:absolute;left:-9999px">secret</div>',
        '<span style="color:rgba(0, 0, 0, 0)">secret</span>',
        '<font color="#FFF">secret</font>',
        '<div style="background:#123456"><span style="color:#123456">secret</span></div>',
        "<p hidden>secret</p>",
        '<p class="x Gone">secret</p><style>/* c */ h1, p.gone { display: none }</style>',
        '<style>#a{display:none!important}</style><p id=a style="display:block">secret</p>',
        "<style>.a{display:none} @media (max-width:1px){.a{display:block}}</style><p class=a>secret</p>",
        "<!-- secret --><script>secret</script><title>secret</title><template><p>secret</p></template>",
    ],
)
def test_hidden_text_is_dropped(hidden):
    assert read(f"<div>Before</div>{hidden}<div>after</div>").text == "Before\nafter"


@pytest.mark.parametrize(
    "html",
    [
        '<td style="font-size:0"><div style="font-size:14px">Seen</div></td>',
        '<div style="visibility:hidden"><p style="visibility:visible">Seen</p></div>',
        '<table bgcolor="navy"><tr><td><a style="color:white">Seen</a></td></tr></table>',
        '<style>td a{background:navy}</style><a style="color:white">Seen</a>',
        "<style>@media (max-width:600px){.wide{display:none}}</style><p class=wide>Seen</p>",
        "<style>.menu p{display:none}</style><p>Seen</p>",
        '<div style="height:0">Seen</div>',
        '<img style="display:none" src="pixel.gif">Se<span hidden>x</span>en',
        "<html><body></body></html><p>Seen</p>",
        "<div>" * 900 + "Seen",
    ],
    ids=lambda html: html[:40],
)
def test_visible_text_is_kept(html):
    assert read(html).text == "Seen"


def test_layout_becomes_lines():
    html = "<h1>Plan</h1><p>One\n&amp;&nbsp;two<br>three</p><ul><li><p>a</p><li>b</ul><table><tr><td>x<td>y</table>"
    assert read(html + "<pre>p\n  q</pre>").text == "Plan\n\nOne & two\nthree\n\n- a\n\n- b\n\nx y\n\np\n  q"


def test_a_blockquote_is_history():
    email = read(
        "<div>Yes.</div><div>On Mon, 1 Mar 2027 at 09:00, Ida &lt;ida@mill.example&gt; wrote:<br></div>"
        "<blockquote><p>Ready?</p><p>And paid?</p></blockquote><div>Not yet.</div>"
    )
    assert email.new_text == "Yes.\n\nNot yet."
    assert "> Ready?" in email.text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('<a href="https://a.example/1">Pay <b>now</b></a>.', "Pay now <https://a.example/1>."),
        ('<a href="https://a.example/">https://a.example</a>', "https://a.example"),
        ('<a href="https://b.example">https://a.example</a>', "https://a.example <https://b.example>"),
        ('<blockquote><a href="https://a.example"><div>Pay</div></a></blockquote>', "> Pay <https://a.example>\n>"),
        ('<a href="javascript:go()">Pay</a>', "Pay"),
        ('Hi<a href="https://a.example/secret"><span hidden>x</span>&zwnj;</a> there', "Hi there"),
    ],
)
def test_a_link_shows_its_address_which_is_no_part_of_the_id(html, text):
    assert (read(html).text, read(html).id) == (text, read(html.replace("href", "name")).id)


def test_a_meta_tag_may_name_the_charset():
    assert read('<meta charset="windows-1251"><p>Привет</p>', "cp1251").text == "Привет"


def test_invisible_characters_are_dropped():
    assert read("Se&zwnj;&#8203;&shy;\u202e\U000e0073\U000e0065en").text == "Seen"


def test_terminal_colours_are_dropped():
    assert read_message(letter("\x1b[1;31mFailed\x1b[0m")).text == "Failed"


def test_joiners_that_are_spelling_stay():
    text = "👩\u200d💻 ❤\ufe0f\u200d🔥 می\u200cروم"
    assert read(text).text == text
