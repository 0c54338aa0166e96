<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.mien.Mien</id>
  <name>Mien</name>
  <summary>Real-time face analysis that works offline</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Mien finds the faces in a camera, video or photo, and estimates each one's age, gender and expression.
      It names the people whom you enrol, and leaves strangers unnamed.
    </p>
    <p>
      It watches doors, sorts photos by person, hides bystanders, and charts expression, gaze and blinks.
      It works offline.
    </p>
  </description>
  <launchable type="desktop-id">mien.desktop</launchable>
  <provides>
    <binary>mien</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="@PROJECT_VERSION@" date="@release_day@"/>
  </releases>
</component>
