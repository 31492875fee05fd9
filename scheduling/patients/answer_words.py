"""The words, folded, by which patients and their documents name a detail, in Portuguese, English and Spanish."""

import re

from scheduling.patients.details import Kind

_SOMEONE_ELSE = r"(?:d[aoe]l?|de la|de mi|d[ao] m(?:eu|inha)) (?:mae|pai|madre|padre|responsa[vb]l?e?l?|titular)"

NAMES = {
    Kind.BIRTH_DATE: r"(?:data (?:de )?|dt\.? ?|fecha de )?(?:nascimento|nacimiento|nasc|nac)|nasci(?:d[oa])?|nasceu"
    r"|naci(?:o|d[oa])?|date of birth|birth ?(?:date|day)|born|dob|dn",
    Kind.CPF: r"c\.?p\.?f(?:/mf)?",
    Kind.EMAIL: r"e-?mail(?: address)?|correo(?: electronico)?",
    Kind.SEX: r"sexo|sex|genero|gender",
    Kind.CARD: r"carteirinha|carteira|cartao|matricula|cod(?:igo|\.)? (?:d[oe] )?(?:beneficiario|identificacao|usuario)"
    r"|(?:numero|n[o°.]+) d[oe] (?:beneficiario|convenio|plano)|identificacao|card"
    r"|(?:member|subscriber|insurance) ?(?:id|number|no|#)"
    r"|policy|tarjeta|carnet?|credencial|(?:numero de )?afiliad[oa]|poliza",
    Kind.GUARDIAN: r"(?:nome d[oa] )?(?:responsavel(?: legal)?|mae|pai)|(?:nombre de(?:l| la) )?(?:responsable|tutora?"
    r"|madre|padre)|(?:parent or )?guardian|parent|mother|father|mom|dad",
}
# What stands beside the details on a card or in a message, and looks like one of them.
OTHER_DATES = (
    r"validade|valid[oa](?: ate| hasta)?|vencimento|vigencia|emissao|expedicao|inclusao|adesao|inicio|carencias?|desde"
    r"|valid(?: thru| until)?|expires?|expiry|exp|effective|issued|since|vence|vencimiento|emision"
    r"|consulta|marcar|agendar|appointment|cita"
)
OTHER_NUMBERS = (
    rf"c\.?p\.?f {_SOMEONE_ELSE}|(?:mother|father|parent|guardian)['’]s cpf|cartao (?:nacional de saude|(?:do )?sus)"
    r"|carteira (?:de identidade|nacional de habilitacao)|cns|sus|rg|cnh|cnpj|cep|crm|ans|registro|contrato|produto"
    r"|telefone|tel|fone|celular|cel|whats(?:app)?|zap|sac|central|ouvidoria|phone|call|telefono|group|grp|rx ?\w+"
    r"|grupo|ssn|zip"
)
# What may stand between a detail's name and its value.
FILLER = (
    r"(?:[\s:=.,#°*_\"“()?–—-]|\b(?:e|eh|o|a|em|de|d[aoe]l?|del[ea]|no|n|num|numero|number|nr|dia|is|it|s|on|the|es|el"
    r"|en|meu|minha|plano|convenio|seguro|plan|paciente|beneficiario|name|nome|chama|se|llama)\b|['’])*"
)
# Words that no name has, by which a sentence is told from one.
NOT_OF_A_NAME = re.compile(
    r"\b(?:nao|no|not|sim|si|yes|ok|eu|i|yo|sou|soy|am|tenho|tengo|have|sei|know|quero|quiero|want|pode|puede|can|por"
    r"|favor|please|obrigad[oa]|gracias|thanks?|bom|boa|good|buen[oa]s|oi|ola|hola|hi|hello|depois|later|luego|menu"
    r"|cancel(?:ar?)?|(?:re)?marcar|atendente|humano|que|what|qual|porque|why|como|how|uma?|una?|my|meu|minha|mi|vou"
    r"|voy|will|mando|envio|send|esta|is|mesm[oa]|para|to|prefiro|prefer|prefiero|pular|skip|segue|aqui|here|nome"
    r"|name|nombre|plano?|saude)\b"
)
