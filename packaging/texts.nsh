; The installer's and the launcher's own texts. All but the English are model-translated.

!macro texts LANGUAGE UNPACK_FIRST QUIT_FIRST DATA_STAYS
  !ifdef MUI_INCLUDED
    !insertmacro MUI_LANGUAGE "${LANGUAGE}"
    LangString QUIT_FIRST 0 "${QUIT_FIRST}"
    LangString DATA_STAYS 0 "${DATA_STAYS}"
  !else
    LoadLanguageFile "${NSISDIR}\Contrib\Language files\${LANGUAGE}.nlf"
    LangString UNPACK_FIRST 0 "${UNPACK_FIRST}"
  !endif
!macroend

!insertmacro texts English \
  "Unpack the ZIP first: right-click it and choose Extract All. Then start strooplab in the new folder." \
  "strooplab is still running. Open it, press Quit at the foot of its page, and try again." \
  "This removes the program. Your data stays in your documents, in the folder strooplab."
!insertmacro texts German \
  "Entpacke zuerst die ZIP-Datei: Rechtsklick, dann Alle extrahieren. Starte strooplab danach im neuen Ordner." \
  "strooplab läuft noch. Öffne es, drücke unten auf seiner Seite Beenden und versuche es noch einmal." \
  "Das Programm wird entfernt. Deine Daten bleiben in deinen Dokumenten, im Ordner strooplab."
!insertmacro texts French \
  "Décompressez d’abord le ZIP : clic droit, puis Extraire tout. Lancez ensuite strooplab dans le nouveau dossier." \
  "strooplab est encore ouvert. Affichez-le, appuyez sur Quitter en bas de sa page, puis réessayez." \
  "Le programme sera supprimé. Vos données restent dans vos documents, dans le dossier strooplab."
!insertmacro texts Spanish \
  "Descomprime primero el ZIP: clic derecho y Extraer todo. Después inicia strooplab en la carpeta nueva." \
  "strooplab sigue en marcha. Ábrelo, pulsa Salir al pie de su página y vuelve a intentarlo." \
  "Se quitará el programa. Tus datos se quedan en tus documentos, en la carpeta strooplab."
!insertmacro texts Dutch \
  "Pak eerst de ZIP uit: klik met rechts en kies Alles uitpakken. Start strooplab daarna in de nieuwe map." \
  "strooplab draait nog. Open het, druk onderaan de pagina op Afsluiten en probeer het opnieuw." \
  "Het programma wordt verwijderd. Je gegevens blijven in je documenten, in de map strooplab."
