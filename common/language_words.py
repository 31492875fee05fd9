"""Words that tell which language a message to a clinic is in, without accents or apostrophes.

A word that two languages share is listed under both, or under neither. Left out are the answers that people borrow
("ok", "yes", "si", "no"), keywords ("stop"), and what names are made of ("da", "de", "del", "los", "dias", "april").
"""

COMMON_WORDS = {
    "pt-br": """
        oi oii oie ola opa bom boa tarde noite tudo obrigado obrigada obg brigado brigada valeu vlw tchau desculpa
        desculpe favor pfv pf gentileza beleza blz certo otimo perfeito combinado entao ne tb tbm tambem nao
        eu voce voces vc vcs ele ela eles elas meu minha meus minhas seu sua dele dela nosso nossa mim me te se lhe
        um uma uns umas os as ao aos na nas num numa em pra pro para por pelo pela com sem ate ou mas mais menos que
        porque pq qual quais quando quanto qto quem onde como isso esse essa este esta estes aquele aqui ai ja ainda
        agora depois antes sempre nunca muito pouco bem so mesmo mesma outro outra algum alguma alguem nada todo toda
        sou estou to tou ta tava estava estao sao foi era ser estar tem tenho temos tinha ter teria vou vai vamos ir
        quero queria quer gostaria preciso precisa precisava posso pode podem poderia consigo consegue faz fazem fazer
        fica ficar ficou sei saber falar ver chegar levar trazer pagar paguei mandar manda mande deu acho prefiro seria
        marcar marca marcado marcada desmarcar desmarca remarcar agendar agendamento reagendar cancelar cancela
        confirmar confirmo mudar trocar passar adiar atende atendem aceita aceitam custa
        consulta consultas horario horarios hora horas vaga encaixe exame exames medico medica doutor doutora retorno
        sessao convenio plano particular valor preco endereco atendente atendimento pessoa receita dor jejum nome
        filho filha mae pai marido esposa esposo crianca anos vez primeira primeiro proxima proximo
        hoje hj amanha ontem manha cedo semana mes dia feira segunda terca quarta quinta sexta sabado domingo
        duas dois portugues mensagem mensagens lembrete lembretes parar parem sair receber enviar mandem podes tu
        morrer viver matar vida vontade aguento peito sangue sangrando respirar desmaiou socorro ajuda sinto
    """,
    "en": """
        hi hii hello hey good morning afternoon evening night thanks thank thx please pls plz sorry bye great fine
        i im ive id you your youre he she his her him we our us they them their my me it its this that these those
        the an as at in on of to for from with without about after before by and or but if so not dont cant wont
        doesnt didnt isnt what whats when where which who why how there here any anything some someone something
        is are was were be been have has had does did can could would will should want wanna need like get got
        make take see come go going know tell talk speak call bring pay paid feel think let help work works
        book booking booked schedule reschedule change move appointment appointments appt visit checkup cleaning
        available availability opening open time times hours price cost much insurance address doctor dentist person
        daughter son wife husband mother father mom kid name new first next last other another same just also only
        today tomorrow tonight week month day monday tuesday wednesday thursday friday saturday sunday
        earlier later late instead still again now one two english
        message messages texts texting reminders sending die kill myself life pain chest breathe bleeding
    """,
    "es": """
        hola holaa holi ola buen buena buenas buenos bueno tarde tardes noche noches saludos gracias grax adios
        disculpe disculpa perdon favor porfa porfavor xfa listo dale perfecto acuerdo entonces pues oiga tambien
        yo usted ustedes ud uds vos tu el ella ellos mi mis su sus nuestro me te se le les lo
        un una uno unos unas al en para pa por con sin hasta pero mas menos que porque xq y
        cual cuales cuando cuanto quien donde como eso esto ese esa este esta estos aqui aca ahi ya todavia aun
        ahora ahorita despues luego antes siempre nunca muy mucho muchas poco bien solo mismo misma otro otra algun
        alguna alguien algo nada todo toda mejor
        soy es son estoy estaba estan fue era ser estar hay tiene tienen tengo tenia tener tendra tendran voy va vamos
        ir quiero queria quiere quisiera kiero gustaria necesito nesesito necesita ocupo puedo puede pueden podria
        podra pudiera hace hacen hacer queda quedan saber hablar habla hablo hablan ver llegar llego llevar traer
        pagar pague mandar manda mande manden creo prefiero seria llama llamo duele siento ayuda
        marcar agendar reagendar reservar sacar pedir apartar programar reprogramar cancelar cancela anular confirmar
        confirmo cambiar mover pasar atiende atienden acepta aceptan cuesta cobran abren
        cita citas turno consulta consultas horario horarios hora horas cupo espacio disponible disponibilidad examen
        medico medica doctor doctora sesion seguro aseguranza convenio particular valor precio costo direccion
        informacion persona receta dolor ayunas nombre limpieza chequeo
        hijo hija mama papa marido esposa esposo anos vez primera primer primero proxima proximo viene
        hoy manana ayer temprano semana mes dia lunes martes miercoles jueves viernes sabado domingo
        segunda quinta espanol mensaje mensajes recordatorio recordatorios parar paren dejen deje baja salir recibir
        enviar envien escriban escribir molesten vuelvan saquen saquenme borren detener ni llamada dicen
        morir morirme vivir matar matarme muerta muerto vida ganas aguanto pecho sangre sangrando respirar desmayo
        auxilio socorro embarazada seguir sigo asi
    """,
}
