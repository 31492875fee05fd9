from django.core.files.uploadedfile import SimpleUploadedFile

from agents.knowledge import records, search
from agents.models import Assistant, Document
from tenants.models import FaqEntry
from tests.agents.knowledge.files import docx, paragraph, pdf, table_row
from tests.dashboard.staff import errors, words
from tests.helpers import message_of

RECEPTIONIST = "agents/assistant/current/change/"


def found(api, question):
    return [(each["heading"], each["text"]) for each in api.get("documents/search", q=question).json()["passages"]]


def send(owner, path, **files):
    uploads = [SimpleUploadedFile(".".join(name.rsplit("_", 1)), data) for name, data in files.items()]
    return words(owner.press(f"{path}/import/", files=uploads))


def test_the_search_follows_a_document_as_it_is_added_changed_and_removed(api, rival):
    made = api.post("documents", {"title": "Regras", "text": "# Carro\nO estacionamento custa R$ 10."})
    assert made.status_code == 201
    assert found(api, "estacionar") == [("Carro", "O estacionamento custa R$ 10.")]
    assert found(rival.api, "estacionar") == []
    assert "text" not in api.get("documents").json()["results"][0]
    api.patch(f"documents/{made.json()['id']}", {"text": "O estacionamento é gratuito."})
    assert found(api, "estacionar") == [("", "O estacionamento é gratuito.")]
    api.delete(f"documents/{made.json()['id']}")
    assert found(api, "estacionar") == []


def test_the_index_outlasts_a_change_to_the_rest_of_the_set_up(api, rules, monkeypatch):
    found(api, "pix")
    monkeypatch.delattr(search, "Index")
    api.post("services", {"name": "Mamografia", "duration_minutes": 20})
    assert found(api, "pix")


def test_a_patients_words_find_the_documents(api, aurora, rules):
    aurora.service.update(name="Densitometria", other_names="DMO")
    api.patch(f"services/{aurora.service.pk}", {"duration_minutes": 20})
    for question, answer in {
        "AUTORIZACOES demoram?": "até cinco dias úteis",
        "tem marcapaso, pode resonancia?": "portadores de marca-passo",
        "posso levar meu cachorrinho": "Animais de estimação",
        "can I pay in installments?": "Parcelamos",
        "¿hay ascensor?": "rampa de acesso",
        "quando sai o resultado da DMO": "resultado da densitometria",
    }.items():
        assert answer in str(found(api, question)[:5]), question


def test_two_megabytes_are_taken_and_the_limit_is_for_all_documents(api, monkeypatch):
    line = "A recepção guarda malas e mochilas durante o atendimento, sem cobrar nada por isso. " * 4 + "\n"
    assert api.post("documents", {"title": "Longo", "text": line * (2**21 // len(line) + 1)}).status_code == 201
    monkeypatch.setattr(records, "MAX_CHARACTERS", 2**21 + 1000)
    refused = api.post("documents", {"title": "Outro", "text": line * 10})
    assert "may have 2,098,152 characters" in message_of(refused)
    assert Document.objects.count() == 1


def test_files_are_imported_together_and_replace_their_older_versions(owner, api):
    wrapped = pdf("VACINAS", "Aplicamos a vacina da gripe em adultos e crianças, de", "março a junho.")
    word = docx(paragraph("Visitas", "Ttulo1"), paragraph("Flores não entram."), table_row("Berçário", "14h às 15h"))
    page = send(owner, "agents/document", a_pdf=wrapped, b_docx=word, c_txt="Não há guarda-chuvas.".encode("cp1252"))
    assert "Documents imported: 3." in page
    assert found(api, "vacina") == [("VACINAS", "Aplicamos a vacina da gripe em adultos e crianças, de março a junho.")]
    assert found(api, "berçário") == [("Visitas", "Flores não entram.\nBerçário | 14h às 15h")]
    send(owner, "agents/document", c_txt=b"Emprestamos guarda-chuvas.")
    assert found(api, "guarda chuva") == [("", "Emprestamos guarda-chuvas.")]
    assert "Emprestamos guarda-chuvas." in owner.read("agents/document/try/", question="guarda chuva")


def test_a_file_that_cannot_be_read_is_named_and_nothing_is_imported(owner):
    for name, data, problem in [
        ("scan_pdf", pdf(), "scan.pdf: It has no text."),
        ("cut_docx", docx(paragraph("Oi"))[:60], "cut.docx: The file is damaged"),
        ("bomb_docx", docx(" " * 5_000_000), "bomb.docx: The file is too large once unpacked."),
        ("old_doc", b"\xd0\xcf", "old.doc: Only PDF, docx and plain text"),
    ]:
        assert problem in send(owner, "agents/document", good_txt=b"Temos rampa.", **{name: data})
    assert not Document.objects.exists()


def test_house_rules_that_are_too_long_are_never_cut_and_can_become_a_document(owner):
    owner.save(RECEPTIONIST, instructions="Seja breve.")
    pasted = "\r\n".join(f"A regra número {number} vale para todos." for number in range(200))
    refused = owner.submit(RECEPTIONIST, instructions=pasted)
    assert "Nothing was saved or cut." in errors(refused)["instructions"]
    assert "A regra número 199 vale para todos." in refused.text
    assert 'maxlength="4000"' not in refused.text
    as_the_browser_posts_it = SimpleUploadedFile("instructions.txt", pasted.encode())
    owner.save(RECEPTIONIST, instructions=as_the_browser_posts_it, keeps_as_a_document="on")
    assert Document.objects.get().text == pasted.replace("\r", "")
    assert Assistant.current().instructions == "Seja breve."


def test_common_questions_come_from_the_api_and_from_a_spreadsheet(owner, api):
    assert api.post("faqs", {"question": "Tem wi-fi?", "answer": "Não."}).status_code == 201
    sheet = "Pergunta;Resposta\nTem Wi-Fi;Sim, grátis.\nTem café?;Sim, e chá, na recepção.\n".encode()
    assert "Questions added: 1. Answers replaced: 1." in send(owner, "tenants/faqentry", faq_csv=sheet)
    assert "Questions added: 0. Answers replaced: 0." in send(owner, "tenants/faqentry", faq_csv=sheet)
    assert found(api, "cafezinho") == [("Tem café?", "Sim, e chá, na recepção.")]
    assert "Row 3 needs a question" in send(owner, "tenants/faqentry", faq_csv=b"Question,Answer\nA?,B\nC?,\n")
    assert "must have the headings" in send(owner, "tenants/faqentry", faq_csv=b"Nome,Telefone\nAna,1\n")
    assert FaqEntry.objects.count() == 2
