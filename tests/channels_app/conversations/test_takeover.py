from channels_app.conversations.silence import resume
from channels_app.models import Message
from tests.fakes.codechat import error
from tests.helpers import attention
from tests.world import STRANGER


def test_after_staff_answer_the_assistant_is_silent_for_half_an_hour(whatsapp, clock):
    whatsapp.staff_write("Oi, aqui é a recepção")
    clock.shift(minutes=28)
    assert whatsapp.say("obrigada, e o preço?") == ""
    assert attention() == ["waiting"]
    assert "Marcar" in whatsapp.say("oi", by=STRANGER)
    clock.shift(minutes=2)
    assert "Marcar" in whatsapp.say("oi")


def test_a_staff_answer_drops_the_message_that_was_waiting(whatsapp, clock):
    whatsapp.write("oi")
    whatsapp.staff_write("Oi!")
    clock.run()
    assert (whatsapp.sent, attention()) == ([], [])


def test_a_staff_answer_cancels_a_queued_reply(whatsapp, gateway, clock):
    gateway.faults.append(error(500))
    whatsapp.write("oi")
    clock.run(seconds=3)
    whatsapp.staff_write("Oi!")
    clock.run(minutes=1)
    assert (whatsapp.sent, Message.objects.get(origin="agent").status) == ([], "cancelled")


def test_a_staff_answer_discards_the_reply_that_the_model_is_writing(whatsapp, model):
    def slow_answer(request):
        whatsapp.post_from_thread(whatsapp.body("Pode deixar comigo", keyFromMe=True))
        return "Olá! Como posso ajudar?"

    model.will(slow_answer)
    assert whatsapp.say("oi") == ""
    assert not Message.objects.filter(origin="agent").exists()


def test_a_staff_reaction_is_no_takeover(whatsapp):
    hers = whatsapp.write("oi")
    whatsapp.write("", keyFromMe=True, messageType="reactionMessage", content={"key": {"id": hers}, "text": "👍"})
    assert "Marcar" in whatsapp.say("oi")


def test_staff_can_give_the_chat_back(whatsapp):
    whatsapp.staff_write("Oi!")
    resume(whatsapp.chat())
    assert "Marcar" in whatsapp.say("oi")
