"""Every field of `Message` in WAProto.proto (Baileys 7), by what we do with it. One not listed goes to staff."""

from channels_app.models import Kind

# Each holds another message under `message`.
WRAPPERS = {
    *("ephemeralMessage", "editedMessage", "associatedChildMessage", "documentWithCaptionMessage"),
    *("viewOnceMessage", "viewOnceMessageV2", "viewOnceMessageV2Extension", "lottieStickerMessage"),
    *("deviceSentMessage", "groupMentionedMessage", "commentMessage", "pollCreationMessageV4"),
    *("botInvokeMessage", "botForwardedMessage", "questionMessage", "questionReplyMessage"),
}
# Nothing that a person wrote to the clinic.
MARKERS = {
    # Keys and signalling.
    *("messageContextInfo", "senderKeyDistributionMessage", "fastRatchetKeySenderKeyDistributionMessage"),
    *("stickerSyncRmrMessage", "chat", "messageHistoryBundle", "messageHistoryNotice", "botTaskMessage"),
    # Calls, which have events of their own.
    *("call", "callLogMesssage", "bcallMessage"),
    # The heading or a part of something that comes as another message.
    *("albumMessage", "eventCoverImage", "pollCreationOptionImageMessage"),
    # A tap on an earlier message, or a change to the chat's settings.
    *("pollUpdateMessage", "encEventResponseMessage", "encReactionMessage", "keepInChatMessage", "pinInChatMessage"),
    *("limitSharingMessage", "scheduledCallEditMessage", "declinePaymentRequestMessage", "cancelPaymentRequestMessage"),
    # Status posts, channels and communities.
    *("statusMentionMessage", "groupStatusMentionMessage", "groupStatusMessage", "groupStatusMessageV2"),
    *("statusAddYours", "statusNotificationMessage", "statusQuotedMessage", "statusStickerInteractionMessage"),
    "encCommentMessage",
}
AMENDMENTS = {"protocolMessage", "secretEncryptedMessage"}
MEDIA = {
    "imageMessage": Kind.IMAGE,
    "videoMessage": Kind.VIDEO,
    "ptvMessage": Kind.VIDEO,
    "audioMessage": Kind.AUDIO,
    "documentMessage": Kind.DOCUMENT,
    "stickerMessage": Kind.STICKER,
}
# Where each keeps what was typed or tapped.
TEXTS = {
    "conversation": ("text",),
    "extendedTextMessage": ("text",),
    "buttonsResponseMessage": ("selectedDisplayText",),
    "templateButtonReplyMessage": ("selectedDisplayText",),
    "listResponseMessage": ("title",),
    "interactiveResponseMessage": ("body", "text"),
    "questionResponseMessage": ("text",),
    "statusQuestionAnswerMessage": ("text",),
}
REACTION = "reactionMessage"
PLACES = {"locationMessage", "liveLocationMessage"}
CARDS = {"contactMessage", "contactsArrayMessage"}
# Only a business's system sends these.
FORMATTED = {"templateMessage", "highlyStructuredMessage", "interactiveMessage", "buttonsMessage", "listMessage"}
# The content has not reached this device. It may follow under the same id.
PLACEHOLDERS = {"placeholderMessage", "unknown", ""}
# A person sent it, and no responder can act on it. Staff see whatever words it has.
FOR_STAFF = {
    *("pollCreationMessage", "pollCreationMessageV2", "pollCreationMessageV3", "pollCreationMessageV5"),
    *("pollResultSnapshotMessage", "pollResultSnapshotMessageV3", "eventMessage", "scheduledCallCreationMessage"),
    *("productMessage", "orderMessage", "invoiceMessage", "sendPaymentMessage", "requestPaymentMessage"),
    *("paymentInviteMessage", "groupInviteMessage", "newsletterAdminInviteMessage"),
    *("newsletterFollowerInviteMessageV2", "requestPhoneNumberMessage", "stickerPackMessage", "richResponseMessage"),
}
