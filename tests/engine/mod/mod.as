int score = Thrice(100);
class Door { string label = "of the mod"; }
int GetScore() { return score; }
