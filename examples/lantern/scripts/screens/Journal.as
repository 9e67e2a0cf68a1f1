enum Ink { Plain = 0xc8c4d8, Good = 0x8ce890, Bad = 0xff7070, Story = 0xffd070 }

class Message {
    string text;
    Ink ink;
}
funcdef void MessageListener(Message@ message);

// Tells the player, and the terminal.
void Say(string text, Ink ink = Ink::Plain) {
    Message message;
    message.text = text;
    message.ink = ink;
    println(text);
    Events::Broadcast(message);
}

// The latest messages, of which the older ones fade.
class Journal : Behaviour {
    [EditAnywhere, Range(1, 5)] uint lines = 5;
    private array<Message@> messages;

    void Start() { Events::Listen(MessageListener(this.Note)); }

    void Note(Message@ message) {
        messages.insertLast(message);
        while (messages.length() > lines) messages.removeAt(0);
    }

    void FrameUpdate(fixed elapsed) {
        Screen::Box(0, 384, 640, 96, Color(0x100e1a));
        Screen::Box(0, 384, 640, 2, Color(0x3a3050));
        for (uint i = 0; i < messages.length(); i++) {
            fixed age = fixed(messages.length() - 1 - i) / 7;
            Screen::Text(messages[i].text, 8, 392 + 17 * i, 16, Color(messages[i].ink).lerp(Color(0x100e1a), age));
        }
    }
}
